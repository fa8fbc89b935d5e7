/* From the record's `measure` and the options to stages. */
#include "measure/private.h"
#include "project/project.h"
#include "study/unit.h"

enum { DEFAULT_ROUNDS = 10, DEFAULT_WARMUP = 1, DEFAULT_TIMEOUT = 600 };

static double number_or(const Node *map, const char *key, double otherwise) {
    return node_get(map, key) ? node_number(node_get(map, key)) : otherwise;
}

const void *find_named(const void *items, size_t count, size_t size, const char *id) {
    const Named *found = NULL;
    for (size_t i = 0; id && i < count; i++) {
        const Named *named = (const Named *)((const char *)items + i * size);
        if ((found ? strcmp : g_ascii_strcasecmp)(named->id, id) == 0)
            found = named;
    }
    return found;
}

static const Hardware *choose_hardware(const Study *study, const char *id, Findings *findings) {
    const Hardware *hardware = FIND_NAMED(study->hardware, id);
    if (hardware || (!id && study->hardware.count == 1))
        return hardware ? hardware : study->hardware.items;
    Words known = {.arena = findings->arena};
    EACH (declared, study->hardware)
        words_add(&known, declared->name.id);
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

static void report_unknown_metric(const Table *table, const Node *id, Findings *findings) {
    Words known = {.arena = findings->arena};
    EACH (metric, table->metrics)
        words_add(&known, metric->name.id);
    findings_add(findings, CODE_UNKNOWN_ID, id->span,
                 "\"%s\" is not a metric of the table that the output is for", id->text);
    findings_help(findings, "%s", words_suggest(&known, id->text));
}

static void add_probe(const Job *job, Stage *stage, const Pair *pair, Findings *findings) {
    Probe probe = {FIND_NAMED(stage->table->metrics, pair->key->text), NULL, pair->value, false};
    if (!probe.metric) {
        report_unknown_metric(stage->table, pair->key, findings);
        return;
    }
    probe.needs_every_value = !probe.metric->is_speed || metric_has_limit(job->study, probe.metric);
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
    return path_matches(pattern, absolute);
}

static void refuse_overlap(const Stage *earlier, const Stage *stage, Findings *findings) {
    if (g_strcmp0(earlier->output, stage->output) == 0 &&
        (earlier->kind != stage->kind || strcmp(earlier->stamp, stage->stamp) == 0)) {
        findings_add(findings, CODE_BAD_MEASURE, stage->output_span, "%s names this file too",
                     earlier->kind != stage->kind ? "measure.output" : "the same command");
        findings_help(findings, "give each of the two a file of its own");
    }
    EACH (probe, stage->probes)
        EACH (other, earlier->probes)
            if (other->metric == probe->metric && earlier->kind == stage->kind) {
                findings_add(findings, CODE_BAD_MEASURE, probe->node->span,
                             "an earlier evaluation gives \"%s\" too", probe->metric->name.id);
                findings_help(findings, "give each task or data set a metric of its own");
            }
}

static void add_output(const Job *job, Stage *stage, const Node *keys, Findings *findings) {
    const Study *study = job->study;
    const Node *output = node_get(keys, "output"), *metrics = node_get(keys, "metrics");
    bool is_speed = stage->kind == STAGE_ROUNDS &&
                    !FIND_NAMED(study->quality.metrics, node_pairs(metrics)->key->text);
    stage->table = is_speed ? &study->speed : &study->quality;
    stage->output =
        path_confine(job->folder, job->folder->path, output->text, output->span, findings);
    stage->output_span = output->span;
    NODE_EACH_PAIR (pair, metrics)
        add_probe(job, stage, pair, findings);
    if (!stage->output)
        return;
    size_t before = findings->count;
    for (const Stage *earlier = job->stages.items; earlier < stage; earlier++)
        refuse_overlap(earlier, stage, findings);
    if (findings->count == before &&
        !rows_read_file(job->folder, node_get(stage->table->node, "rows"), stage->output,
                        findings->arena)) {
        findings_add(findings, CODE_UNUSED, output->span,
                     "no rule will see these results: %s.rows does not name this file",
                     is_speed ? "speed" : "quality");
        findings_help(findings, "write rows: {file: %s}", output->text);
    }
}

static void add_stages(Job *job, const Node *measure, Findings *findings) {
    Arena *arena = findings->arena;
    const Node *root = job->study->root, *build = node_get(measure, "build");
    const JobOptions *options = &job->options;
    job->build_stamp = stamp_of(arena, root, NULL);
    if (build)
        *LIST_PUSH(arena, job->stages) = (Stage){STAGE_BUILD, build, job->build_stamp, .rounds = 1};
    MeasureSteps steps = measure_steps(arena, root);
    EACH (step, steps) {
        Stage *stage = LIST_PUSH(arena, job->stages);
        *stage = (Stage){step->is_evaluation ? STAGE_EVALUATION : STAGE_ROUNDS,
                         node_get(step->keys, "command"), step->stamp, .rounds = 1};
        stage->is_listed = step->is_evaluation && step->keys != node_get(measure, "quality");
        if (!step->is_evaluation && !options->smoke) {
            stage->warmup = (size_t)number_or(measure, "warmup", DEFAULT_WARMUP);
            stage->rounds = options->rounds ? options->rounds
                                            : (size_t)number_or(measure, "rounds", DEFAULT_ROUNDS);
        }
        add_output(job, stage, step->keys, findings);
        if (step_ignores_build(root, step) && number_or(measure, "builds", 1) > 1) {
            findings_add(findings, CODE_SAME_BUILD, node_get(measure, "builds")->span,
                         "there is no \"build\" command, so these builds may all be the same one");
            findings_help(findings, "add build: ./build.sh, which gets STUDYGATE_BUILD");
        }
    }
}

bool job_may_write(const Job *job, const char *row_key) {
    return !FIND_NAMED(job->study->metrics, row_key);
}

static void require_column(const Job *job, const char *row_key, Code code, const char *loss,
                           Findings *findings) {
    const Metric *metric = FIND_NAMED(job->study->metrics, row_key);
    if (!metric)
        return;
    findings_add(findings, code, metric->name.span, "this metric takes the column \"%s\", so %s",
                 row_key, loss);
    findings_help(findings, "give the metric another id");
}

/* Better said before an hour's work, whose cells could not pass beside those rows. */
static void warn_of_outdated_rows(const Job *job, Findings *findings) {
    EACH (stage, job->stages)
        for (size_t i = 0; stage->table && i < stage->table->rows.count; i++) {
            const Row *row = &stage->table->rows.items[i];
            if (!row->set_aside || row->cell.hardware != job->hardware)
                continue;
            findings_add(findings, CODE_OUTDATED, row->span,
                         "this row will keep its cell from passing: %s", row->set_aside);
            findings_help(findings, "add --replace, which retires this hardware's earlier jobs");
            return;
        }
}

/* Such names sort by time, and no spreadsheet mistakes one for a date or a number. */
static const char *new_job_name(Arena *arena) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    return arena_printf(arena, "%s-%04x", time, g_random_int() & 0xFFFF);
}

static bool has_earlier_job(const Job *job) {
    EACH (variant, job->study->variants)
        EACH (row, variant->rows)
            if ((*row)->job && (*row)->cell.hardware == job->hardware)
                return true;
    return false;
}

static bool asks_for_other_part(const JobOptions *now, const JobOptions *then) {
    if (now->only && g_strcmp0(now->only, then->only) != 0)
        return true;
    return now->variants && !(then->variants && g_strv_equal((const char **)now->variants,
                                                             (const char **)then->variants));
}

/* Takes over the last job's name and options. Returns why it cannot, or NULL. */
static const char *resume_last_job(Job *job) {
    LastJob last = journal_last_job(job);
    JobOptions *options = &job->options;
    if (!last.name) {
        /* So a script can always say --resume, even after a kill in the first instant. */
        options->resume = false;
        options->keeps_builds = true;
        return has_earlier_job(job) ? "the .studygate folder here has no job on this hardware"
                                    : NULL;
    }
    if (!software_is_current(last.software ? last.software : "", job->hardware))
        return "the hardware's software has changed since the last job";
    if (asks_for_other_part(options, &last.options))
        return "the last job had another --only or --variant";
    job->name = last.name;
    last.options.resume = true;
    last.options.replace |= options->replace;
    last.options.rounds = options->rounds ? options->rounds : last.options.rounds;
    *options = last.options;
    return NULL;
}

Job *job_plan(const Record *record, JobOptions options, Findings *findings) {
    const Study *study = record->study;
    const Node *measure = node_get(study->root, "measure");
    if (!measure) {
        findings_add(findings, CODE_BAD_MEASURE, (Span){.source = study->root->span.source},
                     "the record has no \"measure\"");
        findings_help(findings, "add measure: {command: ./bench.sh, output: results.csv, "
                                "metrics: {METRIC: elapsed}}");
        return NULL;
    }
    Job *job = ARENA_NEW(findings->arena, Job, 1);
    *job = (Job){.arena = findings->arena,
                 .findings = findings,
                 .study = study,
                 .folder = record->folder,
                 .hardware = choose_hardware(study, options.hardware, findings),
                 .timeout = number_or(measure, "timeout", DEFAULT_TIMEOUT),
                 .options = options,
                 .name = new_job_name(findings->arena)};
    job->journal = job->hardware ? journal_folder(job, record) : NULL;
    if (!job->journal)
        return NULL;
    const char *obstacle = options.resume ? resume_last_job(job) : NULL;
    if (obstacle) {
        findings_add(findings, CODE_BAD_MEASURE, job->hardware->name.span, "cannot resume: %s",
                     obstacle);
        findings_help(findings, "start a new job, with --replace in place of --resume");
    }
    add_stages(job, measure, findings);
    if (job->options.replace)
        require_column(job, "retired", CODE_BAD_MEASURE, "--replace cannot retire rows", findings);
    else if (!options.smoke)
        warn_of_outdated_rows(job, findings);
    if (job->hardware->stack)
        require_column(job, "software", CODE_OUTDATED, "rows cannot record their software",
                       findings);
    if (findings_worst(findings) != LEVEL_INVALID)
        job_add_subjects(job);
    return findings_worst(findings) == LEVEL_INVALID ? NULL : job;
}
