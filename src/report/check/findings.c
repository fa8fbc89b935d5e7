/* Prints findings for a terminal, GitHub Actions and JSON. */
#include "report/check/findings.h"

#include "base/number.h"
#include "base/text.h"
#include "report/check/colour.h"

#include <string.h>

/* How much of a long line is shown around a finding, in characters. */
enum { SHOWN_BEFORE = 80, SHOWN_FROM = 100 };

/* The last place that was looked up, from which the next is reached. */
typedef struct {
    Span span;
    size_t line_start, line_end, offset;
} Cursor;

static size_t step_forward(const Cursor *cursor, size_t at, size_t characters) {
    const char *text = cursor->span.source->text;
    while (at < cursor->line_end && characters-- > 0)
        do
            at++;
        while (at < cursor->line_end && (text[at] & 0xC0) == 0x80);
    return at;
}

static size_t step_back(const Cursor *cursor, size_t at, size_t characters) {
    const char *text = cursor->span.source->text;
    while (at > cursor->line_start && characters-- > 0)
        do
            at--;
        while (at > cursor->line_start && (text[at] & 0xC0) == 0x80);
    return at;
}

static void enter_line(Cursor *cursor, uint32_t line, size_t start) {
    cursor->span.line = line;
    cursor->span.column = 1;
    cursor->line_start = cursor->offset = start;
    cursor->line_end = source_line_end(cursor->span.source, start);
}

static void seek(Cursor *cursor, Span span) {
    if (cursor->span.source != span.source || cursor->span.line > span.line) {
        cursor->span.source = span.source;
        enter_line(cursor, 1, source_bom_length(span.source));
    }
    while (cursor->span.line < span.line)
        enter_line(cursor, cursor->span.line + 1, source_next_line(span.source, cursor->line_end));
    if (cursor->span.column > span.column)
        enter_line(cursor, span.line, cursor->line_start);
    cursor->offset = step_forward(cursor, cursor->offset, span.column - cursor->span.column);
    cursor->span.column = span.column;
}

/* Returns how many columns the piece takes once it is neutralised. */
static size_t append_piece(GString *out, const Source *source, size_t from, size_t to) {
    size_t start = out->len;
    g_autofree char *piece = g_strndup(source->text + from, to - from);
    text_append_safe(out, piece);
    return text_width(out->str + start);
}

static void append_repeated(GString *out, char character, size_t count) {
    size_t start = out->len;
    memset(g_string_set_size(out, start + count)->str + start, character, count);
}

/* Returns the width of the gutter. */
static size_t append_source_line(GString *out, Cursor *cursor, Span span, const char *colour) {
    seek(cursor, span);
    size_t from = step_back(cursor, cursor->offset, SHOWN_BEFORE);
    size_t to = step_forward(cursor, cursor->offset, SHOWN_FROM);
    size_t marked_end = step_forward(cursor, cursor->offset, MIN(span.width, SHOWN_FROM));
    if (from == to || memchr(span.source->text + from, '\0', to - from))
        return 1; /* nothing to show, or UTF-16 */

    NumberText number = number_fixed(span.line, 0);
    size_t gutter = strlen(number.text);
    const char *cut = from > cursor->line_start ? "..." : "";
    g_string_append(g_string_append(g_string_append(out, number.text), " | "), cut);
    size_t indent = strlen(cut) + append_piece(out, span.source, from, cursor->offset);
    size_t marked = append_piece(out, span.source, cursor->offset, marked_end);
    append_piece(out, span.source, marked_end, to);
    g_string_append(out, to < cursor->line_end ? "...\n" : "\n");

    append_repeated(out, ' ', gutter);
    g_string_append(out, " | ");
    append_repeated(out, ' ', indent);
    g_autofree char *underline = g_strnfill(MAX(marked, 1), '~');
    underline[0] = '^';
    append_coloured(out, colour != NULL, colour, underline);
    g_string_append_c(out, '\n');
    return gutter;
}

void report_findings_text(GString *out, const Findings *findings, bool colour) {
    Cursor cursor = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        Span span = finding->span;
        const char *tint = finding->level >= LEVEL_ERROR     ? COLOUR_RED
                           : finding->level == LEVEL_WARNING ? COLOUR_YELLOW
                                                             : COLOUR_CYAN;
        /* A finding about a whole file points at its start, so that every one has a place. */
        if (span.source) {
            text_append_safe(out, span.source->path);
            g_string_append_printf(out, ":%u:%u: ", MAX(span.line, 1), MAX(span.column, 1));
        }
        append_coloured(out, colour, tint, level_name(finding->level));
        g_string_append(out, ": ");
        text_append_safe(out, finding->message);
        g_string_append(g_string_append(g_string_append(out, " ["), code_name(finding->code)),
                        "]\n");
        size_t gutter = 1;
        if (span.source && span.source->text && span.line > 0 && span.column > 0)
            gutter = append_source_line(out, &cursor, span, colour ? tint : NULL);
        if (finding->help) {
            append_repeated(out, ' ', gutter);
            g_string_append(out, " = help: ");
            text_append_safe(out, finding->help);
            g_string_append_c(out, '\n');
        }
    }
}

/* `special` lists the characters that the runner decodes at this place. */
static void append_encoded(GString *out, const char *text, const char *special) {
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, text);
    for (const char *at = safe->str; *at; at++)
        if (strchr(special, *at))
            g_string_append_printf(out, "%%%02X", *at);
        else
            g_string_append_c(out, *at);
}

void report_annotation(GString *out, Level level, Span span, const char *title,
                       const char *message) {
    g_string_append_printf(out, "::%s ", level == LEVEL_NOTE ? "notice" : level_name(level));
    if (span.source) {
        const char *path = span.source->path;
        g_string_append(out, "file=");
        append_encoded(out, g_str_has_prefix(path, "./") ? path + 2 : path, "%:,");
        g_string_append_printf(out, ",line=%u,col=%u,", MAX(span.line, 1), MAX(span.column, 1));
    }
    g_string_append(out, "title=");
    append_encoded(out, title, "%:,");
    g_string_append(out, "::");
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        g_string_append(out, i > 0 ? "%0A" : "");
        append_encoded(out, lines[i], "%");
    }
    g_string_append_c(out, '\n');
}

void report_findings_github(GString *out, const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        g_autofree char *message =
            g_strconcat(finding->message, finding->help ? "\nhelp: " : NULL, finding->help, NULL);
        report_annotation(out, finding->level, finding->span, code_name(finding->code), message);
    }
}

const Node *report_finding_json(Arena *arena, const Finding *finding) {
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", finding->span.source->path);
    node_put_number(arena, json, "line", MAX(finding->span.line, 1));
    node_put_number(arena, json, "column", MAX(finding->span.column, 1));
    node_put_text(arena, json, "severity", level_name(finding->level));
    node_put_text(arena, json, "code", code_name(finding->code));
    node_put_text(arena, json, "message", finding->message);
    node_put_text(arena, json, "help", finding->help);
    return json;
}
