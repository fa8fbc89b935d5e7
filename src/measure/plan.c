#include "measure/plan.h"

#include "project/path.h"
#include "study/policy.h"
#include "study/unit.h"

#include <fnmatch.h>
#include <string.h>

enum { DEFAULT_ROUNDS = 10, DEFAULT_WARMUP = 1, DEFAULT_TIMEOUT = 600 };

static double number_or(const Node *map, const char *key, double otherwise) {
    return node_get(map, key) ? node_number(node_get(map, key)) : otherwise;
}

static const Hardware *choose_hardware(const Study *study, const char *id, Findings *findings) {
    Words known = {.arena = findings->arena};
    EACH (hardware, study->hardware) {
        if (id ? strcmp(hardware->name.id, id) == 0 : study->hardware.count == 1)
            return hardware;
        words_add(&known, hardware->name.id);
    }
    Span span = node_find(study->root, "hardware")->key->span;
    if (id)
        findings_add(findings, CODE_UNKNOWN_ID, span,
                     "--hardware names \"%s\", which is not declared",
                     text_excerpt(findings->arena, id));
    else
        findings_add(findings, CODE_BAD_MEASURE, span,
                     "say with --hardware which of these is measured");
    findings_help(findings, "%s", words_suggest(&known, id ? id : ""));
    return NULL;
}

static const Metric *find_metric(const Table *table, const char *id) {
    EACH (metric, table->metrics)
        if (strcmp(metric->name.id, id) == 0)
            return metric;
    return NULL;
}

static void report_unknown_metric(const Table *table, const Node *id, Findings *findings) {
    Words known = {.arena = findings->arena};
    EACH (metric, table->metrics)
        words_add(&known, metric->name.id);
    findings_add(findings, CODE_UNKNOWN_ID, id->span,
                 "\"%s\" is not a metric of the table that the output is for", id->text);
    findings_help(findings, "%s", words_suggest(&known, id->text));
}

static bool policy_limits(const Policy *policy, const Metric *metric) {
    NODE_EACH_PAIR (format, policy->formats)
        if (policy_for_metric(policy, format, metric, THRESHOLD_LIMIT, true).node)
            return true;
    return policy_for_metric(policy, NULL, metric, THRESHOLD_LIMIT, true).node;
}

static void add_probe(const Plan *plan, Stage *stage, const Pair *pair, Findings *findings) {
    Probe probe = {find_metric(stage->table, pair->key->text), NULL, pair->value, false};
    if (!probe.metric) {
        report_unknown_metric(stage->table, pair->key, findings);
        return;
    }
    probe.needs_every_value =
        !probe.metric->is_speed || policy_limits(plan->study->policy, probe.metric);
    if (probe.metric->better == BETTER_SAME && stage->kind == STAGE_ROUNDS) {
        findings_add(findings, CODE_BAD_MEASURE, pair->key->span,
                     "rounds measure only numbers, and this metric holds text");
        findings_help(findings, "move it under measure.quality, which runs once for each build");
    } else if (pair->value->kind == NODE_MAP) {
        probe.selector = selector_new(pair->value, probe.metric, findings);
    } else if (!unit_is_time(probe.metric->unit)) {
        findings_add(findings, CODE_BAD_UNIT, pair->value->span,
                     "the elapsed time needs a metric with a unit of time, such as s or ms");
    }
    *LIST_PUSH(findings->arena, stage->probes) = probe;
}

static void add_subjects(const Plan *plan, Stage *stage, const Workload *workload, size_t build,
                         Arena *arena) {
    size_t first = stage->subjects.count;
    EACH (variant, plan->study->variants)
        if (variant_runs_in(variant, (Cell){plan->hardware, workload}))
            *LIST_PUSH(arena, stage->subjects) = (Subject){variant, workload, build, first, 0};
    for (size_t i = first; i < stage->subjects.count; i++)
        stage->subjects.items[i].peers = stage->subjects.count - first;
}

/* Leaves out `||`, and a `|` in quotes, in a comment or between the patterns of a `case`. */
static bool has_pipe(const char *command) {
    const char *skipped = "\\\\.|'[^']*'|\"(?:\\\\.|[^\"\\\\])*\"|(?<!\\S)#[^\\n]*|\\|\\||>\\||"
                          "(?:\\bin|;;)\\s+[^\\s;()|]+(?:\\s*\\|\\s*[^\\s;()|]+)+\\)";
    g_autoptr(GRegex) regex = g_regex_new(skipped, G_REGEX_DOTALL, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(regex, command, -1, 0, "", 0, NULL);
    return rest && strchr(rest, '|');
}

static Stage *add_stage(Plan *plan, StageKind kind, const Node *command, Findings *findings) {
    if (has_pipe(command->text) && !strstr(command->text, "pipefail")) {
        findings_add(findings, CODE_PIPED_COMMAND, command->span,
                     "a pipe hides a crash: only its last program's exit status counts");
        findings_help(findings, "remove the pipe and pick the figure with \"match\", or run it "
                                "with bash -o pipefail -c '...'");
    }
    Stage *stage = LIST_PUSH(findings->arena, plan->stages);
    *stage = (Stage){.kind = kind, .command = command, .rounds = 1};
    return stage;
}

static bool rows_read_file(const Folder *folder, const Node *rows, const char *file, Arena *arena) {
    NODE_EACH_ITEM (item, rows)
        if (item->kind == NODE_MAP && rows_read_file(folder, item, file, arena))
            return true;
    const char *name = node_get_text(rows, "file");
    if (!name)
        return false;
    Findings ignored = {.arena = arena};
    if (g_strcmp0(path_confine(folder, folder->path, name, rows->span, &ignored), file) == 0)
        return true;
    g_autofree char *pattern = g_canonicalize_filename(name, folder->path);
    g_autofree char *absolute = g_canonicalize_filename(file, folder->current);
    g_autoptr(GString) glob = g_string_new(path_relative(arena, folder->path, pattern));
    bool any_depth = g_string_replace(glob, "**/", "*", 0) > 0;
    return fnmatch(glob->str, path_relative(arena, folder->path, absolute),
                   any_depth ? 0 : FNM_PATHNAME) == 0;
}

/* `keys` is the map that holds "output" and "metrics". */
static void add_output(const Plan *plan, Stage *stage, const Node *keys, Findings *findings) {
    const Study *study = plan->study;
    const Node *output = node_get(keys, "output"), *metrics = node_get(keys, "metrics");
    bool is_speed = stage->kind == STAGE_ROUNDS &&
                    !find_metric(&study->quality, node_pairs(metrics)->key->text);
    stage->table = is_speed ? &study->speed : &study->quality;
    stage->output =
        path_confine(plan->folder, plan->folder->path, output->text, output->span, findings);
    stage->output_span = output->span;
    NODE_EACH_PAIR (pair, metrics)
        add_probe(plan, stage, pair, findings);
    if (!stage->output)
        return;
    if (stage > plan->stages.items && g_strcmp0(stage[-1].output, stage->output) == 0) {
        findings_add(findings, CODE_BAD_MEASURE, output->span,
                     "measure.output names this file too");
        findings_help(findings, "give each command a file of its own");
    } else if (!rows_read_file(plan->folder, node_get(stage->table->node, "rows"), stage->output,
                               findings->arena)) {
        findings_add(findings, CODE_UNUSED, output->span,
                     "no rule will see these results: %s.rows does not name this file",
                     is_speed ? "speed" : "quality");
        findings_help(findings, "write rows: {file: %s}", output->text);
    }
}

static void add_stages(Plan *plan, const Node *measure, size_t rounds, Findings *findings) {
    const Node *build = node_get(measure, "build"), *evaluation = node_get(measure, "quality");
    size_t builds = (size_t)number_or(measure, "builds", 1);
    if (build) {
        Stage *stage = add_stage(plan, STAGE_BUILD, build, findings);
        for (size_t number = 1; number <= builds; number++)
            add_subjects(plan, stage, NULL, number, findings->arena);
    } else if (builds > 1) {
        findings_add(findings, CODE_BAD_MEASURE, node_get(measure, "builds")->span,
                     "there is no \"build\" command, so these builds may all be the same one");
        findings_help(findings, "add build: ./build.sh, which gets STUDYGATE_BUILD");
    }
    if (node_get(measure, "command")) {
        Stage *stage = add_stage(plan, STAGE_ROUNDS, node_get(measure, "command"), findings);
        stage->warmup = (size_t)number_or(measure, "warmup", DEFAULT_WARMUP);
        stage->rounds = rounds ? rounds : (size_t)number_or(measure, "rounds", DEFAULT_ROUNDS);
        add_output(plan, stage, measure, findings);
        EACH (workload, plan->study->workloads)
            add_subjects(plan, stage, workload, 0, findings->arena);
        if (plan->study->workloads.count == 0)
            add_subjects(plan, stage, NULL, 0, findings->arena);
    }
    if (evaluation) {
        Stage *stage = add_stage(plan, STAGE_EVALUATION, node_get(evaluation, "command"), findings);
        add_output(plan, stage, evaluation, findings);
        for (size_t number = 1; number <= builds; number++)
            add_subjects(plan, stage, NULL, number, findings->arena);
    }
}

static const Metric *metric_in_the_way(const Plan *plan, const char *row_key) {
    EACH (metric, plan->study->metrics)
        if (g_ascii_strcasecmp(metric->name.id, row_key) == 0)
            return metric;
    return NULL;
}

bool plan_may_write(const Plan *plan, const char *row_key) {
    return !metric_in_the_way(plan, row_key);
}

static void require_column(const Plan *plan, const char *row_key, Level level, const char *loss,
                           Findings *findings) {
    const Metric *metric = metric_in_the_way(plan, row_key);
    if (!metric)
        return;
    findings_add(findings, CODE_BAD_MEASURE, metric->name.span,
                 "this metric takes the column \"%s\", so %s", row_key, loss)
        ->level = level;
    findings_help(findings, "give the metric another id");
}

/* Better said before an hour's work, whose cells could not pass beside those rows. */
static void warn_of_outdated_rows(const Plan *plan, Findings *findings) {
    EACH (stage, plan->stages)
        for (size_t i = 0; stage->table && i < stage->table->rows.count; i++) {
            const Row *row = &stage->table->rows.items[i];
            if (!row->set_aside || row->cell.hardware != plan->hardware)
                continue;
            findings_add(findings, CODE_OUTDATED, row->span,
                         "this row will keep its cell from passing: %s", row->set_aside);
            findings_help(findings, "add --replace, which retires this hardware's earlier jobs");
            return;
        }
}

const Plan *plan_new(const Record *record, PlanOptions options, Findings *findings) {
    const Study *study = record->study;
    const Node *measure = node_get(study->root, "measure");
    if (!measure) {
        findings_add(findings, CODE_BAD_MEASURE, (Span){.source = study->root->span.source},
                     "the record has no \"measure\"");
        findings_help(findings, "add measure: {command: ./bench.sh, output: results.csv, "
                                "metrics: {METRIC: elapsed}}");
        return NULL;
    }
    Plan *plan = ARENA_NEW(findings->arena, Plan, 1);
    *plan = (Plan){.study = study,
                   .folder = record->folder,
                   .hardware = choose_hardware(study, options.hardware, findings),
                   .timeout = number_or(measure, "timeout", DEFAULT_TIMEOUT),
                   .replace = options.replace};
    add_stages(plan, measure, options.rounds, findings);
    if (plan->replace)
        require_column(plan, "retired", LEVEL_INVALID, "--replace cannot retire rows", findings);
    else
        warn_of_outdated_rows(plan, findings);
    if (plan->hardware && plan->hardware->stack)
        require_column(plan, "software", LEVEL_WARNING, "rows cannot record their software",
                       findings);
    return findings_worst(findings) == LEVEL_INVALID ? NULL : plan;
}

size_t stage_round(const Stage *stage, size_t step) {
    return step < stage->warmup ? 0 : step - stage->warmup + 1;
}

size_t stage_subject_at(const Stage *stage, size_t step, size_t position) {
    const Subject *peer = &stage->subjects.items[position];
    size_t turn = step < stage->warmup ? step : step - stage->warmup;
    return peer->first_peer + (position - peer->first_peer + turn) % peer->peers;
}

const char *subject_name(Arena *arena, const Subject *subject) {
    const char *variant = subject->variant->name.id;
    if (subject->build)
        return arena_printf(arena, "%s (build %zu)", variant, subject->build);
    return subject->workload
               ? arena_concat(arena, variant, " on ", subject->workload->name.id, NULL)
               : variant;
}
