/* From a selector and its files to one value: which mechanism reads, and how it is taken. */
#include "evidence/reading.h"
#include "stats/stats.h"

#include <math.h>
#include <string.h>

Evidence *evidence_new(Arena *arena, const Source *source) {
    Evidence *evidence = ARENA_NEW(arena, Evidence, 1);
    *evidence = (Evidence){.arena = arena, .source = source};
    return evidence;
}

Evidence *evidence_new_in_parts(Arena *arena, const char *path, NextPart *next, void *file) {
    Evidence *evidence = evidence_new(arena, source_new(arena, path, NULL, 0));
    evidence->next_part = next;
    evidence->file = file;
    return evidence;
}

void evidence_report(const Finding *fault, Span span, Findings *findings) {
    Span at = fault->span;
    const char *position =
        at.line ? arena_printf(findings->arena, ":%u:%u", at.line, at.column) : "";
    findings_add(findings, fault->code, span, "%s%s: %s", at.source->path, position, fault->message)
        ->level = fault->level;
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

/* Tells trtexec's list of queries from its log, whose lines open with "[date]" or "&&&&". */
static bool is_list_of_maps(const Source *source) {
    if (!source->text)
        return false;
    const char *at = source->text + source_bom_length(source);
    at += strspn(at, " \t\r\n");
    return *at == '[' && strchr("{]", at[1 + strspn(at + 1, " \t\r\n")]);
}

static bool select_values(Reading *reading) {
    const Selector *selector = reading->selector;
    const Tool *tool = selector->tool;
    const Source *source = reading->evidence->source;
    if (source->text && source->length == 0)
        return reading_fail(reading, CODE_NO_VALUE, "it is empty");
    if (tool && tool->entries && (!tool->log || is_list_of_maps(source)))
        return tool_read_entries(reading, tool->entries);
    if (tool && tool->log)
        return tool_read_log(reading, tool->log);
    if (!reading_set_unit(reading, NULL, (Span){0}))
        return false;
    return tool                ? tool->read_examples(reading)
           : selector->pointer ? pointer_read(reading)
           : selector->column  ? column_read(reading)
                               : match_read(reading);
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
    if (as == AS_MIN || as == AS_MAX)
        return as == AS_MIN ? least : most;
    return as == AS_SUM ? sum : CLAMP(sum / (double)count, least, most);
}

static double centre_of(const double *values, size_t count) {
    double mean = reduce(AS_MEAN, values, count);
    if (!isfinite(mean))
        return mean;
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    stats_sort(sorted, count);
    return stats_median(sorted, count);
}

double samples_centre(const FileValues *values) {
    return centre_of(values->values, values->count);
}

static double *values_from(const Reading *reading, size_t first) {
    return &g_array_index(reading->values, double, first);
}

/* Applies `as` to the values of the file that was read last. */
static bool take_file(Reading *reading) {
    Taking as = reading->selector->as;
    size_t first = reading->file.first, count = reading->values->len - first;
    if (as == AS_EXAMPLES && reading->selector->name)
        return true; /* the file may be another task's */
    if (count == 0 && !reading->set_aside)
        return reading_fail(reading, CODE_NO_VALUE, "what is selected holds no samples");
    if (as == AS_ONE && count > 1) {
        reading_fail(reading, CODE_AMBIGUOUS_NAME,
                     "it gives %zu values, and \"as: one\" asks for one", count);
        findings_help(&reading->faults, "narrow the selector, or pick a row with \"where\"");
        return false;
    }
    /* Named parts, such as layers, may well be fewer in one variant. Nameless ones are work. */
    if (as == AS_SUM && !reading->file.has_labels)
        reading_work_amount(reading, "number of values in the sum", (double)count);
    if (as != AS_SAMPLES && as != AS_EXAMPLES && count > 0) {
        *values_from(reading, first) = reduce(as, values_from(reading, first), count);
        g_array_set_size(reading->values, (guint)first + 1);
        reading->most_values -= count - 1;
        reading->file.is_single = true;
    }
    return true;
}

static bool read_file(Reading *reading, Evidence *evidence) {
    reading->evidence = evidence;
    reading->file = (FileState){.first = reading->values->len, .batch.first = reading->values->len};
    bool is_read = select_values(reading) && where_has_kept(reading) && take_file(reading);
    if (!starts_as_lfs_pointer(evidence->source))
        return is_read;
    if (is_read) {
        reading_set_aside(reading, (Span){0}, LFS_CAUSE, LFS_CURE);
        return true;
    }
    reading->faults.count = 0;
    return !evidence_is_lfs_pointer(evidence->source, &reading->faults);
}

/* Right and wrong answers are a share. Any other score between 0 and 1 could be either. */
static bool scale_examples(Reading *reading) {
    const Selector *selector = reading->selector;
    if (g_strcmp0(selector->metric->unit, "%") != 0 || g_strcmp0(selector->unit, "fraction") == 0)
        return true;
    double *scores = values_from(reading, 0);
    bool are_answers = true, are_fractions = true;
    for (size_t i = 0; i < reading->values->len; i++) {
        are_answers &= !isfinite(scores[i]) || scores[i] == 0 || scores[i] == 1;
        are_fractions &= !(fabs(scores[i]) > 1);
    }
    for (size_t i = 0; are_answers && i < reading->values->len; i++)
        scores[i] *= 100;
    if (are_answers || !are_fractions || selector->unit)
        return true;
    reading_fail(reading, CODE_BAD_UNIT, "its scores look like fractions, and the metric is in %%");
    findings_help(&reading->faults, "add unit: fraction; or unit: \"%%\" if they are percentages");
    return false;
}

static bool take_examples(Reading *reading, FileValues *values) {
    const Selector *selector = reading->selector;
    if (reading->values->len == 0 && !reading->set_aside)
        return reading_fail(reading, CODE_NO_VALUE, "no file holds samples of the task \"%s\"",
                            text_excerpt(reading->arena, selector->name));
    reading_work(reading, "number of examples",
                 arena_printf(reading->arena, "%u", reading->values->len));
    values->are_examples = true;
    values->is_single = false;
    values->full_score = g_strcmp0(selector->metric->unit, "%") == 0 ? 100 : 1;
    values->ids = reading->ids.count == reading->values->len ? reading->ids.items : NULL;
    values->hashes = reading->hashes.count == reading->values->len ? reading->hashes.items : NULL;
    return scale_examples(reading);
}

static void take_work(Reading *reading, FileValues *values) {
    EACH (seen, reading->work) {
        double amount = seen->sum / (double)seen->count;
        const char *text = amount > 0 ? arena_printf(reading->arena, "%.0f", amount)
                                      : words_join(&seen->texts, ", ", " and ");
        *LIST_PUSH(reading->arena, values->work) = (WorkFact){seen->name, text, amount};
        if (seen->texts.count > 1 && reading->selector->as == AS_SAMPLES)
            reading_warn(reading, CODE_MIXED_ROWS, (Span){0},
                         arena_printf(reading->arena, "the samples differ in their %s: %s",
                                      seen->name, text),
                         "select runs of one kind, with \"where\" or a narrower pattern");
    }
}

/* Values that the loader would refuse, or take for others, and that a plainer reading of the file
 * would not have given. */
static void check_range(Reading *reading, FileValues *values) {
    const Metric *metric = reading->selector->metric;
    double least = reduce(AS_MIN, values->values, values->count);
    double most = reduce(AS_MAX, values->values, values->count);
    if (!isfinite(least))
        return;
    if (metric->better == BETTER_HIGHER && !metric->unit && most <= 2 &&
        g_strcmp0(reading->unconverted, "%") == 0)
        reading_set_aside(reading, (Span){0},
                          "its percentage is so small that it would pass for a fraction",
                          "give the metric unit: \"%\", or unit: fraction");
    double excess = metric->better == BETTER_HIGHER ? most - metric->ideal : metric->ideal - least;
    if (reading->is_reinterpreted && metric->better != BETTER_NONE &&
        excess > ROUNDING_SLACK * fabs(metric->ideal))
        reading_set_aside(reading, (Span){0}, "a value is beyond the metric's ideal",
                          "check the units in the file, and the metric's \"unit\" and \"ideal\"");
    if (reading->is_reinterpreted && metric->is_speed && least <= 0)
        reading_set_aside(reading, (Span){0}, "a sample is zero or less", FAILED_RUN_CURE);
    values->set_aside = reading->set_aside;
}

/* The loader would refuse it too, but without its place. */
static bool check_above_zero(Reading *reading, const FileValues *values) {
    if (!reading->first_zero.source || values->set_aside ||
        !(reduce(AS_MIN, values->values, values->count) <= 0) ||
        !isfinite(reduce(AS_MEAN, values->values, values->count)))
        return true;
    findings_add(&reading->faults, CODE_BAD_VALUE, reading->first_zero,
                 "this sample is zero or less, and a value of \"%s\" must be above zero",
                 reading->selector->metric->name.id);
    findings_help(&reading->faults, "if the timer is too coarse, time more work in each run; if "
                                    "the run failed, write failed: REASON in its row");
    return false;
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
            centres[centre_count++] = centre_of(values_from(reading, first), count);
    }
    values->is_single = reading->file.is_single && !gives_centres;
    if (selector->as == AS_EXAMPLES && !take_examples(reading, values))
        return false;
    if (reading->pattern_pool)
        pool_finish(reading->pattern_pool);
    take_work(reading, values);
    values->set_aside = reading->set_aside;
    values->text = reading->text;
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
    check_range(reading, values);
    return true;
}

static bool read_and_report(FileValues *values, Evidence *const *files, size_t count,
                            bool is_in_record, const Selector *selector, size_t *samples_left,
                            Findings *findings) {
    Arena *arena = files[0]->arena;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GHashTable) id_places = g_hash_table_new(g_str_hash, g_str_equal);
    Reading reading = {.arena = arena,
                       .selector = selector,
                       .file_count = count,
                       .values = numbers,
                       .most_values = *samples_left,
                       .ids.arena = arena,
                       .hashes.arena = arena,
                       .id_places = id_places,
                       .faults.arena = arena,
                       .doubts.arena = arena};
    *values = (FileValues){0};
    bool is_read = read_files(&reading, values, files) &&
                   (!is_in_record || check_above_zero(&reading, values));
    EACH (finding, *(is_read ? &reading.doubts : &reading.faults))
        if (!is_read || !reading.set_aside || finding->code == CODE_SET_ASIDE)
            evidence_report(finding, selector->span, findings);
    if (is_read)
        *samples_left = reading.most_values - MAX(values->count, values->every_count);
    else
        *values = (FileValues){0};
    return is_read;
}

bool evidence_read(FileValues *values, Evidence *evidence, const Selector *selector,
                   size_t *samples_left, Findings *findings) {
    return read_and_report(values, &evidence, 1, false, selector, samples_left, findings);
}

bool evidence_read_files(FileValues *values, Evidence *const *files, size_t count,
                         const Selector *selector, size_t *samples_left, Findings *findings) {
    return read_and_report(values, files, count, true, selector, samples_left, findings);
}
