/* Gathering, capping and sorting findings. */
#include "base/finding.h"

#include "base/number.h"

#include <string.h>

static const char left_out[] = "one more finding of this kind";

/* Counts the finding among those of its code and level, and returns how many there now are. */
static size_t tally(Arena *arena, FindingTallies *tallies, const Finding *finding) {
    EACH (known, *tallies)
        if (known->first.level == finding->level && known->first.code == finding->code)
            return ++known->count;
    *LIST_PUSH(arena, *tallies) = (FindingTally){*finding, 1};
    return 1;
}

/* A finding beyond the cap is still added, since callers tell a fault by the count. */
Finding *findings_add(Findings *findings, Code code, Span span, const char *format, ...) {
    if (findings->count == 0)
        findings->tallies = (FindingTallies){0};
    Finding *finding = LIST_PUSH(findings->arena, *findings);
    *finding = (Finding){code_level(code), code, .span = span, .message = left_out};
    if (tally(findings->arena, &findings->tallies, finding) > FINDINGS_SHOWN_OF_A_CODE)
        return finding;
    va_list arguments;
    va_start(arguments, format);
    finding->message = arena_vprintf(findings->arena, format, arguments);
    va_end(arguments);
    return finding;
}

void findings_help(Findings *findings, const char *format, ...) {
    Finding *finding = &findings->items[findings->count - 1];
    if (finding->message == left_out)
        return;
    va_list arguments;
    va_start(arguments, format);
    finding->help = arena_vprintf(findings->arena, format, arguments);
    va_end(arguments);
}

void findings_append(Findings *findings, const Findings *more) {
    EACH (finding, *more)
        *LIST_PUSH(findings->arena, *findings) = *finding;
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = strcmp(a->span.source->path, b->span.source->path);
    order = order ? order : COMPARE(a->span.line, b->span.line);
    order = order ? order : COMPARE(a->span.column, b->span.column);
    order = order ? order : COMPARE(b->level, a->level);
    order = order ? order : strcmp(code_name(a->code), code_name(b->code));
    return order ? order : strcmp(a->message, b->message);
}

static void sum_up_left_out(Findings *findings) {
    FindingTallies tallies = {0};
    size_t kept = 0;
    EACH (finding, *findings)
        if (finding->message == left_out)
            tally(findings->arena, &tallies, finding);
        else
            findings->items[kept++] = *finding;
    EACH (kind, tallies) {
        kind->first.message =
            arena_printf(findings->arena, "%zu more like this %s left out, starting here",
                         kind->count, kind->count == 1 ? "is" : "are");
        kind->first.help = "mend those that are shown, and run again";
        findings->items[kept++] = kind->first;
    }
    findings->count = kept;
}

void findings_sort(Findings *findings) {
    sum_up_left_out(findings);
    if (findings->count > 1)
        qsort(findings->items, findings->count, sizeof(Finding), compare_findings);
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        bool repeat = kept > 0 && compare_findings(&findings->items[kept - 1], finding) == 0;
        if (finding->level != LEVEL_OFF && !repeat)
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
}

Level findings_worst(const Findings *findings) {
    Level worst = LEVEL_OFF;
    for (size_t i = 0; i < findings->count && worst != LEVEL_INVALID; i++)
        worst = MAX(worst, findings->items[i].level);
    return worst;
}

ExitCode findings_exit_code(const Findings *findings, bool strict) {
    Level worst = findings_worst(findings);
    if (worst == LEVEL_INVALID)
        return EXIT_NO_ANSWER;
    return worst >= (strict ? LEVEL_WARNING : LEVEL_ERROR) ? EXIT_NO : EXIT_WELL;
}

bool findings_require_utf8(Findings *findings, const Source *source) {
    const char *end = NULL;
    if (g_utf8_validate_len(source->text, source->length, &end))
        return true;
    findings_add(findings, CODE_ENCODING, source_span_at(source, (size_t)(end - source->text)),
                 "the file is not UTF-8 text (byte 0x%02X)", (unsigned char)*end);
    findings_help(findings, "save it as UTF-8");
    return false;
}
