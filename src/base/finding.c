#include "base/finding.h"

#include "base/number.h"

#include <string.h>

void findings_add(Findings *findings, Level level, const char *code, Span span, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(findings->arena, format, arguments);
    va_end(arguments);
    *ARENA_PUSH(findings->arena, findings->items, findings->count) =
        (Finding){level, code, span, message, NULL};
}

void findings_help(Findings *findings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    findings->items[findings->count - 1].help = arena_vprintf(findings->arena, format, arguments);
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
    order = order ? order : strcmp(a->code, b->code);
    return order ? order : strcmp(a->message, b->message);
}

void findings_sort(Findings *findings) {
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

const char *level_name(Level level) {
    static const char *const names[] = {"off", "note", "warning", "error", "error"};
    return names[level];
}

bool findings_require_utf8(Findings *findings, const Source *source) {
    const char *end = NULL;
    if (g_utf8_validate_len(source->text, source->length, &end))
        return true;
    findings_add(findings, LEVEL_INVALID, "encoding",
                 source_span_at(source, (size_t)(end - source->text)),
                 "the file is not UTF-8 text (byte 0x%02X)", (unsigned char)*end);
    findings_help(findings, "save it as UTF-8");
    return false;
}
