#include "evidence/reading.h"
#include "stats/stats.h"

#include <math.h>
#include <string.h>

Evidence *evidence_new(Arena *arena, const Source *source) {
    Evidence *evidence = ARENA_NEW(arena, Evidence, 1);
    *evidence = (Evidence){.arena = arena, .source = source};
    return evidence;
}

void evidence_report(const Finding *fault, Span span, Findings *findings) {
    Span at = fault->span;
    const char *position =
        at.line ? arena_printf(findings->arena, ":%u:%u", at.line, at.column) : "";
    findings_add(findings, fault->level, fault->code, span, "%s%s: %s", at.source->path, position,
                 fault->message);
    if (fault->help)
        findings_help(findings, "%s", fault->help);
}

/* Tells trtexec's list of queries from its log, whose lines open with "[date]" or "&&&&". */
static bool is_list_of_maps(const Source *source) {
    const char *at = source->text + source_bom_length(source);
    at += strspn(at, " \t\r\n");
    return *at == '[' && strchr("{]", at[1 + strspn(at + 1, " \t\r\n")]);
}

static bool read_values(Reading *reading) {
    const Selector *selector = reading->selector;
    const Tool *tool = selector->tool;
    const Source *source = reading->evidence->source;
    if (source->length == 0)
        return reading_fail(reading, "no-value", "it is empty");
    if (tool && tool->json && (!tool->log || is_list_of_maps(source)))
        return tool_read_json(reading, tool->json);
    if (tool)
        return tool_read_log(reading, tool->log);
    if (!reading_set_unit(reading, NULL))
        return false;
    return selector->pointer  ? pointer_read(reading)
           : selector->column ? column_read(reading)
                              : match_read(reading);
}

bool evidence_read(Samples *samples, Evidence *evidence, const Selector *selector,
                   size_t *samples_left, Findings *findings) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    Reading reading = {.arena = evidence->arena,
                       .evidence = evidence,
                       .selector = selector,
                       .faults = {.arena = evidence->arena},
                       .values = values,
                       .most_values = *samples_left};
    if (read_values(&reading) && values->len == 0)
        reading_fail(&reading, "no-value", "what is selected holds no samples");
    EACH (fault, reading.faults)
        evidence_report(fault, selector->span, findings);
    if (reading.faults.count > 0)
        return false;
    *samples_left -= values->len;
    *samples = (Samples){.count = values->len, .is_single = reading.is_single};
    samples->values = arena_adopt(evidence->arena, g_array_steal(values, NULL), g_free);
    return true;
}

double samples_centre(Samples samples) {
    for (size_t i = 0; i < samples.count; i++)
        if (!isfinite(samples.values[i]))
            return samples.values[i];
    stats_sort(samples.values, samples.count);
    return stats_median(samples.values, samples.count);
}
