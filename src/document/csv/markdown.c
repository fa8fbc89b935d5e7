/* Finds Markdown tables by their line of dashes, and splits their rows as GitHub does. */
#include "document/csv/markdown.h"

#include <string.h>

/* Group 1 is what stays. One pass each, since they nest: **[fp8](address)**. */
static const char *const markup[] = {
    "\\[([^][]*)\\]\\([^()]*\\)",
    "<su[pb]>[^<]*</su[pb]>()|</?(?:b|i|u|em|strong|code|span|ins|mark)(?: [^<>]*)?>",
    "(?:<br ?/?>|&nbsp;|\xC2\xA0)()",
    "\\*\\*|`|(?<![^ ])[*_]+([^*]*?)[*_]+(?![^ ])",
    "\\\\([[:punct:]])",
};
static const char *const replacements[] = {"\\1", "", " ", "\\1", "\\1"};

typedef struct {
    Arena *arena;
    const Source *source;
    size_t at;
    uint32_t line;
    GRegex *markup[G_N_ELEMENTS(markup)]; /* compiled when a cell first needs them */
} MarkdownCursor;

static const char *bare_text(MarkdownCursor *cursor, const char *start, const char *end) {
    char *text = arena_strndup(cursor->arena, start, (size_t)(end - start));
    for (size_t i = 0; i < G_N_ELEMENTS(markup) && strpbrk(text, "[<&*_`\\\xC2"); i++) {
        if (!cursor->markup[i])
            cursor->markup[i] =
                arena_adopt(cursor->arena, g_regex_new(markup[i], G_REGEX_RAW, 0, NULL),
                            (GDestroyNotify)g_regex_unref);
        g_autofree char *bare =
            g_regex_replace(cursor->markup[i], text, -1, 0, replacements[i], 0, NULL);
        text = bare ? arena_strdup(cursor->arena, bare) : text;
    }
    return g_strstrip(text);
}

static const char *cell_end(const char *at, const char *end) {
    for (const char *start = at; at < end; at++)
        if (*at == '|' && (at == start || at[-1] != '\\'))
            break;
    return at;
}

/* The cells of the cursor's line. It has none without a pipe. */
static CsvLine split_line(MarkdownCursor *cursor) {
    const Source *source = cursor->source;
    CsvLine line = {.start = cursor->at,
                    .end = source_line_end(source, cursor->at),
                    .next = source_next_line(source, cursor->at)};
    const char *counted = source->text + line.start, *end = source->text + line.end;
    const char *at = counted + strspn(counted, " \t>");
    if (cell_end(at, end) == end)
        return line;
    Span span = {source, cursor->line, 1, 1};
    for (at += *at == '|'; at < end && (at += strspn(at, " \t")) < end; at++) {
        const char *start = at;
        at = cell_end(at, end);
        span.column += (uint32_t)g_utf8_strlen(counted, start - counted);
        counted = start;
        const char *text = bare_text(cursor, start, at);
        span.width = MAX(1, (uint32_t)g_utf8_strlen(text, -1));
        *LIST_PUSH(cursor->arena, line) = (CsvCell){text, span, false};
    }
    return line;
}

static void advance(MarkdownCursor *cursor) {
    cursor->at = source_next_line(cursor->source, cursor->at);
    cursor->line++;
}

/* Such as "| --- | --: |", or "|---+---|" as Org and tabulate write it. */
static bool is_line_of_dashes(const Source *source, size_t at) {
    const char *text = source->text + at;
    size_t length = strspn(text, " \t>|:-+");
    return memchr(text, '|', length) && memchr(text, '-', length) &&
           at + length == source_line_end(source, at);
}

static bool opens_table(const MarkdownCursor *cursor) {
    return is_line_of_dashes(cursor->source, source_next_line(cursor->source, cursor->at)) &&
           !is_line_of_dashes(cursor->source, cursor->at);
}

/* A later line of dashes is only a rule between rows. */
static void read_table(MarkdownCursor *cursor, HeldTables *tables) {
    HeldTable table = {split_line(cursor), .delimiter = '|'};
    for (advance(cursor); table.header.count > 0; advance(cursor)) {
        if (is_line_of_dashes(cursor->source, cursor->at))
            continue;
        CsvLine row = split_line(cursor);
        if (row.count == 0) {
            *LIST_PUSH(cursor->arena, *tables) = table;
            return;
        }
        *LIST_PUSH(cursor->arena, table.rows) = row;
    }
}

/* A program that prints a table may log a line between two of its rows. */
static void resume_table(MarkdownCursor *cursor, HeldTables tables) {
    if (tables.count == 0 || cursor->source->text[cursor->at] != '|' ||
        is_line_of_dashes(cursor->source, cursor->at))
        return;
    HeldTable *last = &tables.items[tables.count - 1];
    CsvLine row = split_line(cursor);
    if (row.count == last->header.count)
        *LIST_PUSH(cursor->arena, last->rows) = row;
}

HeldTables markdown_tables(Arena *arena, const Source *source) {
    HeldTables tables = {0};
    MarkdownCursor cursor = {arena, source, source_bom_length(source), .line = 1};
    if (!memchr(source->text, '|', source->length))
        return tables;
    while (cursor.at < source->length) {
        const char *text = source->text + cursor.at;
        if (g_str_has_prefix(text + strspn(text, " "), "<!--")) {
            const char *end = strstr(text, "-->");
            while (cursor.at < (end ? (size_t)(end - source->text) : source->length))
                advance(&cursor);
        } else if (opens_table(&cursor)) {
            read_table(&cursor, &tables);
        } else {
            resume_table(&cursor, tables);
            advance(&cursor);
        }
    }
    return tables;
}
