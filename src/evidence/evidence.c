/* From a selector and its files to one value: which mechanism reads, and how it is taken. */
#include "evidence/reading.h"
#include "stats/stats.h"

Evidence *evidence_new_stored(Arena *arena, const Source *source, const FileAccess *access,
                              void *file) {
    Evidence *evidence = ARENA_NEW(arena, Evidence, 1);
    *evidence = (Evidence){.arena = arena, .source = source, .access = access, .file = file};
    return evidence;
}

Evidence *evidence_new(Arena *arena, const Source *source) {
    return evidence_new_stored(arena, source, NULL, NULL);
}

static const char *with_place(Arena *arena, const Finding *fault) {
    Span at = fault->span;
    const char *position = at.line ? arena_printf(arena, ":%u:%u", at.line, at.column) : "";
    return arena_printf(arena, "%s%s: %s", at.source->path, position, fault->message);
}

void evidence_report(const Finding *fault, Span span, Findings *findings) {
    findings_add(findings, fault->code, span, "%s", with_place(findings->arena, fault))->level =
        fault->level;
    if (fault->help)
        findings_help(findings, "%s", fault->help);
}

#define LFS_CAUSE "it is a Git LFS pointer, and not the file itself"
#define LFS_CURE "run git lfs pull; on GitHub, check out with lfs: true"

static bool starts_as_lfs_pointer(const Source *source) {
    return source->text && g_str_has_prefix(source->text, "version https://git-lfs.github.com/");
}

bool evidence_is_lfs_pointer(const Source *source, Findings *findings) {
    if (!starts_as_lfs_pointer(source))
        return false;
    findings_add(findings, CODE_UNREADABLE, (Span){.source = source}, LFS_CAUSE);
    findings_help(findings, LFS_CURE);
    return true;
}

static bool select_values(Reading *reading) {
    const Selector *selector = reading->selector;
    const Source *source = reading->evidence->source;
    if (source->text && source->length == 0)
        return reading_fail(reading, CODE_NO_VALUE, (Span){0}, "it is empty");
    reading_check_conflict(reading, source);
    return reading_start_units(reading) &&
           (selector->pointer               ? pointer_read(reading)
            : selector->column              ? column_read(reading)
            : selector->match               ? match_read(reading)
            : selector->tool->read_examples ? selector->tool->read_examples(reading)
                                            : tool_read(reading)) &&
           where_has_kept(reading);
}

/* A value that is not finite is never hidden. */
static double reduce(Taking as, const double *values, size_t count) {
    double sum = 0, least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            return values[i];
        sum += values[i];
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    if (as == AS_LAST)
        return values[count - 1];
    if (as == AS_MIN || as == AS_MAX)
        return as == AS_MIN ? least : most;
    return as == AS_SUM ? sum : CLAMP(sum / (double)count, least, most);
}

double samples_centre(const FileValues *samples) {
    double mean = reduce(AS_MEAN, samples->values, samples->count);
    if (!isfinite(mean))
        return mean;
    g_autofree double *sorted = g_memdup2(samples->values, samples->count * sizeof *sorted);
    stats_sort(sorted, samples->count);
    return stats_median(sorted, samples->count);
}

static double *values_from(const Reading *reading, size_t first) {
    return &g_array_index(reading->values, double, first);
}

/* Whatever it is called, a number above 1 after so many right and wrong answers is their count. */
static void check_footer(Reading *reading, const double *scores, size_t count) {
    double right = reading->scale.times / reading->scale.over;
    size_t answers = 0;
    while (answers < count && (scores[answers] == 0 || scores[answers] == right))
        answers++;
    if (answers >= TELLING_ANSWERS && count - answers <= LONGEST_FOOTER &&
        reduce(AS_MAX, scores, count) > right)
        reading_set_aside(reading, (Span){0}, "delete the lines that sum up the others",
                          "its right and wrong answers end with a larger number");
}

/* Applies `as` to the values of the file that was read last. */
static bool take_file(Reading *reading) {
    Taking as = reading->selector->as;
    size_t first = reading->file.first, count = reading->values->len - first;
    if (as == AS_EXAMPLES && reading->selector->name)
        return true; /* the file may be another task's */
    if (count == 0 && !reading->result->set_aside)
        return reading_fail(reading, CODE_NO_VALUE, (Span){0}, "what is selected holds no samples");
    if (as == AS_EXAMPLES)
        check_footer(reading, values_from(reading, first), count);
    if (as == AS_ONE && count > 1) {
        reading_fail(reading, CODE_AMBIGUOUS_NAME, (Span){0},
                     "it gives %zu values, and \"as: one\" asks for one", count);
        return reading_help(reading, "narrow the selector, or pick a row with \"where\"");
    }
    /* Named parts, such as layers, may well be fewer in one variant. Nameless ones are work. */
    if (as == AS_SUM && !reading->file.has_labels)
        reading_work_amount(reading, "number of values in the sum", (double)count);
    if (as == AS_MEAN && reading->selector->metric->is_speed)
        reading_work_amount(reading, "number of values in the mean", (double)count);
    else if (as == AS_MEAN)
        reading_work(reading, "number of values in the mean",
                     arena_printf(reading->arena, "%zu", count));
    if (as != AS_SAMPLES && as != AS_EXAMPLES && count > 0) {
        *values_from(reading, first) = reduce(as, values_from(reading, first), count);
        g_array_set_size(reading->values, (guint)first + 1);
        reading->most_values -= count - 1;
        reading->file.is_single = true;
    }
    return true;
}

/* What the file is says more than what a reader made of it. */
static void name_the_cause(Reading *reading) {
    const Tool *named = reading->selector->tool;
    const Tool *writer = named ? tool_of_file(reading->evidence) : NULL;
    Findings cause = {.arena = reading->arena};
    if (!evidence_is_lfs_pointer(reading->evidence->source, &cause) && writer &&
        (writer->figures != named->figures || writer->read_examples != named->read_examples)) {
        findings_add(&cause, CODE_BAD_SELECTOR, (Span){.source = reading->evidence->source},
                     "it was written by %s, and not by %s", writer->name, named->name);
        findings_help(&cause, "write tool: %s, or leave \"tool\" out", writer->name);
    }
    reading->faults = cause.count > 0 ? cause : reading->faults;
}

static bool read_file(Reading *reading, Evidence *evidence) {
    reading->evidence = evidence;
    reading->file = (FileState){.first = reading->values->len, .batch.first = reading->values->len};
    bool is_read = select_values(reading);
    pool_end_file(reading);
    /* A run that failed may well lack its figures. */
    if (!is_read && reading->file.has_failed && reading->faults.items->code != CODE_LIMIT) {
        reading->faults = (Findings){.arena = reading->arena};
        return true;
    }
    if (!is_read || !take_file(reading)) {
        name_the_cause(reading);
        return false;
    }
    if (starts_as_lfs_pointer(evidence->source))
        reading_set_aside(reading, (Span){0}, LFS_CURE, LFS_CAUSE);
    if (evidence->access)
        *LIST_PUSH(reading->arena, reading->result->files) =
            (FileDigest){evidence->access->sha256, evidence->file};
    return true;
}

/* Right and wrong answers are a share. Any other score between 0 and 1 could be either. */
static bool scale_examples(Reading *reading) {
    const Selector *selector = reading->selector;
    if (reading->values->len == 0 || g_strcmp0(selector->metric->unit, "%") != 0 ||
        g_strcmp0(selector->unit, "fraction") == 0)
        return true;
    double *scores = values_from(reading, 0);
    bool are_answers = true, are_fractions = true;
    for (size_t i = 0; i < reading->values->len; i++) {
        are_answers &= !isfinite(scores[i]) || scores[i] == 0 || scores[i] == 1;
        are_fractions &= !(fabs(scores[i]) > 1);
    }
    for (size_t i = 0; are_answers && i < reading->values->len; i++)
        scores[i] *= 100;
    return are_answers || !are_fractions || selector->unit ||
           reading_refuse_fractions(reading, (Span){0});
}

static bool take_examples(Reading *reading, FileValues *values) {
    const Selector *selector = reading->selector;
    if (reading->values->len == 0 && !reading->result->set_aside)
        return reading_fail(reading, CODE_NO_VALUE, (Span){0},
                            "no file holds samples of the task \"%s\"",
                            text_excerpt(reading->arena, selector->name));
    reading_work(reading, "number of examples",
                 arena_printf(reading->arena, "%u", reading->values->len));
    if (reading->prompts)
        reading_setting(reading, "prompt_hash",
                        arena_printf(reading->arena, "%" G_GINT64_MODIFIER "x", reading->prompts));
    values->are_examples = true;
    values->is_single = false;
    values->ids = reading->ids.count == reading->values->len ? reading->ids.items : NULL;
    values->hashes = reading->hashes.count == reading->values->len ? reading->hashes.items : NULL;
    return scale_examples(reading);
}

/* A value that the metric cannot have is an error, which the loader or the caller reports. But the
 * author may not have seen one that only a closer reading of the file gives: that is set aside. */
static bool check_range(Reading *reading, const FileValues *values, bool is_in_record) {
    const Metric *metric = reading->selector->metric;
    double least = reduce(AS_MIN, values->values, values->count);
    double most = reduce(AS_MAX, values->values, values->count);
    if (!isfinite(least))
        return true;
    if (metric->better == BETTER_HIGHER && !metric->unit && most <= 2 &&
        g_strcmp0(reading->unconverted, "%") == 0)
        reading_set_aside(reading, (Span){0}, "give the metric unit: \"%\", or unit: fraction",
                          "its percentage is so small that it would pass for a fraction");
    double excess = metric->better == BETTER_HIGHER ? most - metric->ideal : metric->ideal - least;
    if (reading->is_mended && metric->better != BETTER_NONE &&
        excess > ROUNDING_SLACK * fabs(metric->ideal))
        reading_set_aside(reading, (Span){0},
                          "check the units in the file, and the metric's \"unit\" and \"ideal\"",
                          "a value is beyond the metric's ideal");
    if (reading->is_mended && metric->is_speed && least <= 0)
        reading_set_aside(reading, (Span){0}, FAILED_RUN_CURE, "a sample is zero or less");
    if (!is_in_record || !reading->first_zero.source || values->set_aside || least > 0)
        return true;
    findings_add(&reading->faults, CODE_BAD_VALUE, reading->first_zero,
                 "this sample is zero or less, and a value of \"%s\" must be above zero",
                 metric->name.id);
    return reading_help(reading, "if the timer is too coarse, time more work in each run; if "
                                 "the run failed, write failed: REASON in its row");
}

static bool read_files(Reading *reading, FileValues *values, Evidence *const *files) {
    const Selector *selector = reading->selector;
    /* Iterations inside one process are not independent, so several files give one sample each. */
    bool gives_centres = reading->file_count > 1 && selector->as != AS_EXAMPLES;
    double *centres = ARENA_NEW(reading->arena, double, reading->file_count);
    size_t centre_count = 0;
    for (size_t i = 0; i < reading->file_count; i++) {
        if (!read_file(reading, files[i]))
            return false;
        size_t first = reading->file.first, count = reading->values->len - first;
        if (gives_centres && count > 0)
            centres[centre_count++] =
                samples_centre(&(FileValues){values_from(reading, first), .count = count});
    }
    values->is_single = reading->file.is_single && !gives_centres;
    values->full_score = g_strcmp0(selector->metric->unit, "%") == 0 ? 100 : 1;
    const Tool *tool = reading->file.tool;
    values->is_one_process = tool && !tool->times_commands && !gives_centres &&
                             !values->is_single && selector->as == AS_SAMPLES &&
                             (tool->repeats || reading->file.entry_count == 1);
    if (reading->values->len != 1 || reading->file.entry_count != 1 ||
        !(*values_from(reading, 0) >= 0 && *values_from(reading, 0) <= values->full_score))
        values->total = 0;
    if (selector->as == AS_EXAMPLES && !take_examples(reading, values))
        return false;
    pool_finish(reading);
    reading_take_facts(reading);
    values->places = reading->places;
    values->origin = arena_printf(reading->arena, "%" G_GINT64_MODIFIER "x", reading->origin);
    if (selector->as != AS_ONE && !(selector->as == AS_SAMPLES && values->is_single))
        values->taken_as = taking_names[selector->as];
    if (reading_wants_text(reading))
        return true;
    values->count = reading->values->len;
    values->values = arena_adopt(reading->arena, g_array_steal(reading->values, NULL), g_free);
    if (gives_centres) {
        values->every = values->values;
        values->every_count = values->count;
        values->values = centres;
        values->count = centre_count;
    }
    return true;
}

/* With the tool that wrote the file, if the selector has left that out. */
static const Selector *completed(const Selector *selector, Evidence *evidence, Findings *findings) {
    if (selector->pointer || selector->column || selector->match)
        return selector;
    const Tool *named = selector->tool, *writer = tool_of_file(evidence);
    /* One tool's name has always read the files of its twin too, as vllm's does sglang's. */
    if (writer && (!named || (writer->figures == named->figures && writer != named &&
                              !writer->read_examples && !named->read_examples)))
        return selector_with_tool(selector, writer, findings);
    Findings faults = {.arena = findings->arena};
    if (!named && !evidence_is_lfs_pointer(evidence->source, &faults)) {
        findings_add(&faults, CODE_BAD_SELECTOR, (Span){.source = evidence->source},
                     "%s, and this does not say where its numbers are%s",
                     evidence->source->length ? "no known tool wrote it" : "it is empty",
                     evidence_encoding_remark(evidence));
        findings_help(&faults, "give one of tool, pointer, column and match");
    }
    EACH (fault, faults)
        evidence_report(fault, selector->map->span, findings);
    return named ? selector : NULL;
}

static void report_doubts(const Reading *reading, bool is_in_record, Findings *findings) {
    FileValues *values = reading->result;
    Span span = reading->selector->map->span;
    EACH (doubt, reading->doubts) {
        if (values->set_aside ? doubt->code == CODE_SET_ASIDE : !is_in_record)
            evidence_report(doubt, span, findings);
        if (!values->set_aside)
            *LIST_PUSH(reading->arena, values->doubts) =
                (ValueDoubt){doubt->code, span, with_place(reading->arena, doubt), doubt->help};
    }
}

static bool read_and_report(FileValues *values, Evidence *const *files, size_t count,
                            bool is_in_record, const Selector *selector, size_t *samples_left,
                            Findings *findings) {
    Arena *arena = files[0]->arena;
    *values = (FileValues){0};
    if (!(selector = completed(selector, files[0], findings)))
        return false;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GHashTable) id_places = g_hash_table_new(g_str_hash, g_str_equal);
    Reading reading = {.arena = arena,
                       .selector = selector,
                       .file_count = count,
                       .rows = (FileRow[MOST_ROWS]){{.count = 0}},
                       .result = values,
                       .values = numbers,
                       .most_values = *samples_left,
                       .ids.arena = arena,
                       .hashes.arena = arena,
                       .id_places = id_places,
                       .faults.arena = arena,
                       .doubts.arena = arena};
    if (read_files(&reading, values, files) &&
        (values->count == 0 || check_range(&reading, values, is_in_record))) {
        report_doubts(&reading, is_in_record, findings);
        *samples_left = reading.most_values - MAX(values->count, values->every_count);
        return true;
    }
    EACH (fault, reading.faults)
        evidence_report(fault, selector->map->span, findings);
    *values = (FileValues){0};
    return false;
}

bool evidence_read(FileValues *values, Evidence *evidence, const Selector *selector,
                   size_t *samples_left, Findings *findings) {
    return read_and_report(values, &evidence, 1, false, selector, samples_left, findings);
}

bool evidence_read_files(FileValues *values, Evidence *const *files, size_t count,
                         const Selector *selector, size_t *samples_left, Findings *findings) {
    return read_and_report(values, files, count, true, selector, samples_left, findings);
}
