/* What a stage's runs gave, and how each cell says it: as plain figures where those lose nothing,
 * and else by naming the runs' own output, which is kept in files beside the results. */
#include "base/limits.h"
#include "base/number.h"
#include "document/json/json.h"
#include "measure/private.h"
#include "project/project.h"
#include "study/unit.h"

#include <math.h>

/* Rounds away the noise that converting a unit or taking a median leaves in the last digits. */
static double without_noise(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.14g", value), NULL);
}

/* A run gives one sample: iterations inside one process are not independent. */
static double run_centre(const FileValues *read) {
    if (read->count == 0)
        return NAN;
    if (!read->are_examples)
        return without_noise(samples_centre(read));
    double sum = 0;
    for (size_t i = 0; i < read->count; i++)
        sum += read->values[i];
    return without_noise(sum / (double)read->count);
}

/* A value that `check` would refuse must not get into the file. */
static bool is_admissible(const Probe *probe, double value, const char *source,
                          Findings *findings) {
    const Metric *metric = probe->metric;
    double excess = metric->better == BETTER_HIGHER ? value - metric->ideal : metric->ideal - value;
    bool beyond = excess > ROUNDING_SLACK * fabs(metric->ideal);
    if (!isfinite(value) || !(beyond || (metric->is_speed && value <= 0)))
        return true;
    findings_add(findings, CODE_BAD_VALUE, probe->node->span, "%s: the value is %s", source,
                 beyond ? "beyond the metric's ideal" : "not above zero");
    return false;
}

static bool values_differ(const FileValues *read) {
    for (size_t i = 1; i < read->count; i++)
        if (read->values[i] != read->values[0])
            return true;
    return false;
}

/* Whether a table would read this text back as it is. */
static bool is_plain_text(const char *text) {
    return g_regex_match_simple("^[0-9A-Za-z][0-9A-Za-z_.:+/=-]*$", text, G_REGEX_DOLLAR_ENDONLY,
                                0);
}

static const WorkFact *find_fact(const Readings *readings, const char *name) {
    EACH (fact, readings->work)
        if (strcmp(fact->name, name) == 0)
            return fact;
    return NULL;
}

/* Runs of one workload that state different work or settings must not be compared unawares. Their
 * outputs are kept, so that `check` sees the difference too. */
static void compare_fact(const Job *job, size_t probe, const WorkFact *fact) {
    const Subject *subject = job->turn.subject;
    if (!find_fact(&subject->readings[probe], fact->name)) {
        WorkFact *copy = LIST_PUSH(job->arena, subject->readings[probe].work);
        *copy = *fact;
        copy->name = arena_strdup(job->arena, fact->name);
        copy->text = arena_strdup(job->arena, fact->text);
    }
    const Subject *peers = job->turn.stage->subjects.items + subject->first_peer;
    bool unlike = false;
    for (size_t i = 0; i < subject->peers; i++) {
        const WorkFact *other = find_fact(&peers[i].readings[probe], fact->name);
        unlike |= other && work_facts_differ(other, fact);
    }
    for (size_t i = 0; i < subject->peers; i++)
        peers[i].readings[probe].needs_output |= unlike;
}

/* Whether one plain figure would lose something that a rule could use. */
static bool needs_output(const Stage *stage, const Probe *probe, const FileValues *read) {
    if (read->doubts.count > 0 || (read->text && !is_plain_text(read->text)))
        return true;
    if (stage->kind == STAGE_EVALUATION &&
        read->work.count + read->setup.count + read->others.count > 0)
        return true;
    return read->are_examples ? stage->rounds == 1
                              : probe->needs_every_value && values_differ(read);
}

/* The same examples, round after round, would pass for many more examples. */
static bool check_repeated_examples(const Probe *probe, const Readings *readings,
                                    Findings *findings) {
    findings_add(findings, CODE_BAD_MEASURE, probe->node->span,
                 "examples cannot be kept over several rounds: %s",
                 readings->needs_output ? "these are in doubt, or are not alike for all variants"
                                        : "each round gives only their mean")
        ->level = readings->needs_output ? LEVEL_INVALID : LEVEL_WARNING;
    findings_help(findings, "move this metric under measure.quality, which keeps them");
    return !readings->needs_output;
}

/* False after an error. The value of `elapsed` is the run's seconds, converted in place. */
static bool read_probe(FileValues *read, const Probe *probe, Evidence *evidence, KeptRun *run,
                       Findings *findings) {
    size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
    *read = (FileValues){.values = &run->seconds, .count = 1};
    if (!probe->selector)
        unit_convert(&run->seconds, "s", probe->metric->unit);
    else if (!evidence_read(read, evidence, probe->selector, &samples_left, findings))
        return false;
    /* It could never pass, so it must replace nothing, and --resume must run it again. */
    if (read->set_aside) {
        findings_add(findings, CODE_NO_VALUE, probe->node->span, "%s has no usable value: %s",
                     run->output->path, read->set_aside);
        return false;
    }
    if (!is_admissible(probe, run_centre(read), run->output->path, findings))
        return false;
    for (size_t i = 0; i < read->count && probe->needs_every_value && !read->are_examples; i++)
        if (!is_admissible(probe, read->values[i], run->output->path, findings))
            return false;
    return true;
}

bool readings_are_in(const Stage *stage, const char *text, size_t length) {
    g_autoptr(Arena) arena = arena_new();
    Findings ignored = {.arena = arena};
    KeptRun run = {source_new(arena, "", text, length), 0};
    Evidence *evidence = evidence_new(arena, run.output);
    FileValues read;
    EACH (probe, stage->probes)
        if (probe->selector && !read_probe(&read, probe, evidence, &run, &ignored))
            return false;
    return true;
}

static bool take_reading(const Job *job, KeptRun run, size_t index, Evidence *evidence) {
    Findings *findings = job->findings;
    const Stage *stage = job->turn.stage;
    const Probe *probe = &stage->probes.items[index];
    Readings *readings = &job->turn.subject->readings[index];
    size_t before = findings->count;
    bool is_warmup = job->turn.step < stage->warmup;
    FileValues read;
    if (!read_probe(&read, probe, evidence, &run, findings))
        return false;
    bool warned = findings->count > before;
    if (is_warmup || readings->needs_output)
        findings->count = before; /* a cell's warnings are given once, and not for every round */
    if (is_warmup)
        return true;
    *LIST_PUSH(findings->arena, readings->values) = run_centre(&read);
    readings->text = read.text ? arena_strdup(findings->arena, read.text) : NULL;
    readings->needs_output |= warned || needs_output(stage, probe, &read);
    EACH (fact, read.work)
        compare_fact(job, index, fact);
    EACH (fact, read.setup)
        compare_fact(job, index, fact);
    if (read.are_examples && stage->rounds > 1 &&
        (stage->rounds_done == 0 || readings->needs_output))
        return check_repeated_examples(probe, readings, findings);
    return true;
}

static bool names_output(const Stage *stage, const Subject *subject) {
    for (size_t i = 0; i < stage->probes.count; i++)
        if (subject->readings[i].needs_output)
            return !subject->failed;
    return false;
}

/* A round's output counts even while no cell needs it, since a later round may change that. */
static bool count_output(Stage *stage, const Subject *subject, size_t length, Findings *findings) {
    if (stage->kind == STAGE_ROUNDS || names_output(stage, subject))
        stage->output_bytes += length;
    bool fits = stage->output_bytes <= LIMIT_EVIDENCE_BYTES &&
                stage->rounds_done * stage->subjects.count < LIMIT_EVIDENCE_FILES;
    EACH (other, stage->subjects)
        if (!fits && names_output(stage, other)) {
            findings_add(findings, CODE_LIMIT, stage->command->span,
                         "the outputs to keep are more than the limit of 256 MiB or 10,000 files");
            findings_help(findings, "make the command print less, or take fewer rounds");
            return false;
        }
    return true;
}

bool readings_take(const Job *job, KeptRun run) {
    Turn turn = job->turn;
    g_autoptr(Arena) scratch = arena_new();
    Evidence *evidence = evidence_new(scratch, run.output);
    for (size_t i = 0; i < turn.stage->probes.count; i++)
        if (!take_reading(job, run, i, evidence))
            return false;
    return turn.step < turn.stage->warmup ||
           count_output(turn.stage, turn.subject, run.output->length, job->findings);
}

const char *readings_folder(Arena *arena, const Job *job, const Stage *stage, const char *from) {
    g_autofree char *output = g_canonicalize_filename(stage->output, job->folder->current);
    const char *name = path_relative(arena, from, output);
    return arena_printf(arena, "%.*s.runs/%s", (int)(strlen(name) - strlen(".csv")), name,
                        job->name);
}

/* The file of one round, or with round 0 the pattern for all. Names sort in the rounds' order. */
static const char *output_name(Arena *arena, const Job *job, Turn turn, size_t round) {
    const Subject *subject = turn.subject;
    GString *name = arena_string(arena);
    g_string_printf(name, "%s/%s/%s/", readings_folder(arena, job, turn.stage, job->folder->path),
                    turn.stage->stamp, subject->variant->name.id);
    if (subject->workload)
        g_string_append_printf(name, "%s/", subject->workload->name.id);
    if (subject->build)
        return arena_printf(arena, "%sbuild-%zu.txt", name->str, subject->build);
    if (round)
        return arena_printf(arena, "%sround-%04zu.txt", name->str, round);
    g_string_replace(name, "[", "[[]", 0);
    return g_string_append(name, "round-*.txt")->str;
}

bool readings_write_outputs(const Job *job, Stage *stage, Findings *faults) {
    EACH (subject, stage->subjects)
        for (; names_output(stage, subject) && subject->outputs_written < subject->runs;
             subject->outputs_written++) {
            Turn turn = {stage, subject, stage->warmup + subject->outputs_written};
            const Source *output = journal_read_run(faults->arena, job, turn).output;
            const char *name = output_name(faults->arena, job, turn, subject->outputs_written + 1);
            const char *path =
                path_confine(job->folder, job->folder->path, name, stage->output_span, faults);
            if (!output)
                findings_add(faults, CODE_UNREADABLE, stage->output_span,
                             "a run's output is gone from %s", job->journal);
            if (!output || !path || !file_write(path, output->text, output->length, faults))
                return false;
        }
    return true;
}

/* Every scalar becomes a string, which keeps it as typed: 11.10 stays 11.10. */
static const Node *as_typed(Arena *arena, const Node *node) {
    if (node->kind != NODE_MAP)
        return node_new_text(arena, node_text(node));
    Node *map = node_new(arena, NODE_MAP);
    NODE_EACH_PAIR (pair, node)
        node_put(arena, map, pair->key->text, as_typed(arena, pair->value));
    return map;
}

const char *readings_cell(Arena *arena, const Job *job, Turn turn, size_t probe, bool bracketed) {
    const Readings *readings = &turn.subject->readings[probe];
    GString *cell = arena_string(arena);
    if (readings->needs_output) {
        Node *reference = node_new(arena, NODE_MAP);
        node_put_text(arena, reference, "file", output_name(arena, job, turn, 0));
        NODE_EACH_PAIR (pair, turn.stage->probes.items[probe].node)
            if (!g_str_has_prefix(pair->key->text, "x-"))
                node_put(arena, reference, pair->key->text, as_typed(arena, pair->value));
        json_write(cell, reference);
        return cell->str;
    }
    if (readings->text)
        return readings->text;
    for (size_t i = 0; i < turn.subject->runs; i++)
        g_string_append_printf(cell, "%s%s", i ? ", " : "",
                               number_exact(readings->values.items[i]).text);
    bool is_list = bracketed || turn.stage->kind == STAGE_ROUNDS;
    return is_list ? arena_printf(arena, "[%s]", cell->str) : cell->str;
}
