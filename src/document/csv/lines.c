/* CSV text as lines of cells. libcsv reads the quoted cells, and gives no positions. So it is fed
 * up to each byte that could end one, and a cell which it reports must have ended at that byte. */
#include "document/csv/lines.h"

#include <csv.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

enum { MOST_COLUMNS = 16384, BUFFER_STEP = 64 * 1024 };

struct CsvLines {
    struct csv_parser parser;
    Findings *findings;
    char delimiter;
    size_t offset;
    Span place; /* of `offset` */
    CsvLine line;
    size_t capacity; /* of the line */
    GString *texts;  /* of the line's cells, each ended by a NUL */
    bool cell_ended, failed;
};

CsvLines *csv_lines_new(const Source *source, char delimiter, Findings *findings) {
    CsvLines *lines = g_new(CsvLines, 1);
    *lines = (CsvLines){.findings = findings,
                        .delimiter = delimiter,
                        .offset = source_bom_length(source),
                        .place = {source, 1, 1, 1},
                        .texts = g_string_new(NULL)};
    csv_init(&lines->parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&lines->parser, (unsigned char)delimiter);
    csv_set_blk_size(&lines->parser, BUFFER_STEP);
    return lines;
}

void csv_lines_free(CsvLines *lines) {
    csv_free(&lines->parser);
    g_string_free(lines->texts, TRUE);
    g_free(lines->line.items);
    g_free(lines);
}

static void take_cell(void *bytes, size_t length, void *context) {
    CsvLines *lines = context;
    const char *start = length ? bytes : "", *end = start + length;
    while (start < end &&
           (g_ascii_isspace(*start) || (end - start > 1 && memcmp(start, NO_BREAK_SPACE, 2) == 0)))
        start += *start == *NO_BREAK_SPACE ? 2 : 1;
    while (start < end && (g_ascii_isspace(end[-1]) ||
                           (end - start > 1 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)))
        end -= g_ascii_isspace(end[-1]) ? 1 : 2;
    g_string_append_len(lines->texts, start, end - start);
    lines->cell_ended = true;
}

static void step(CsvLines *lines) {
    const char *at = lines->place.source->text + lines->offset++;
    if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
        lines->place.line++;
        lines->place.column = 1;
    } else {
        lines->place.column += (*at & 0xC0) != 0x80;
    }
}

static bool refuse(CsvLines *lines, Code code, Span span, const char *message) {
    findings_add(lines->findings, code, span, "%s", message);
    lines->failed = true;
    return false;
}

/* Moves to the next byte that could end a cell. */
static void step_over_text(CsvLines *lines) {
    const Source *source = lines->place.source;
    const char *at = source->text + lines->offset, *end = source->text + source->length;
    uint32_t width = 0;
    for (; at < end && *at != lines->delimiter && *at != '\n' && *at != '\r'; at++)
        width += (*at & 0xC0) != 0x80;
    lines->place.column += width;
    lines->offset = (size_t)(at - source->text);
}

/* Stops at the byte that ends the cell. A quote inside a bare cell, as in 5" disk, is text. */
static bool feed_cell(CsvLines *lines, const CsvCell *cell) {
    const Source *source = lines->place.source;
    for (lines->cell_ended = false;; step(lines)) {
        const char *start = source->text + lines->offset;
        step_over_text(lines);
        size_t length = (size_t)(source->text + lines->offset - start);
        if (!cell->quoted) {
            take_cell((char *)start, length, lines);
            return true;
        }
        bool last = lines->offset == source->length;
        length += !last;
        if (csv_parse(&lines->parser, start, length, take_cell, NULL, lines) != length)
            return refuse(lines, CODE_SYNTAX, cell->span,
                          "this cell goes on after its closing quote; a quote inside it is \"\"");
        if (last && csv_fini(&lines->parser, take_cell, NULL, lines) != 0)
            return refuse(lines, CODE_SYNTAX, cell->span, "this quote is never closed");
        if (last || lines->cell_ended)
            return true;
    }
}

static bool read_cell(CsvLines *lines) {
    const Source *source = lines->place.source;
    CsvLine *line = &lines->line;
    while (lines->offset < source->length &&
           (source->text[lines->offset] == ' ' ||
            (source->text[lines->offset] == '\t' && lines->delimiter != '\t')))
        step(lines);
    if (line->count == MOST_COLUMNS)
        return refuse(lines, CODE_LIMIT, lines->place, "more columns than the limit of 16,384");
    if (line->count == lines->capacity) {
        lines->capacity = lines->capacity * 2 + 8;
        line->items = g_renew(CsvCell, line->items, lines->capacity);
    }
    CsvCell *cell = &line->items[line->count++];
    *cell = (CsvCell){NULL, lines->place, source->text[lines->offset] == '"'};
    if (!feed_cell(lines, cell))
        return false;
    g_string_append_c(lines->texts, '\0');
    bool one_line = lines->place.line == cell->span.line;
    cell->span.width = one_line ? MAX(1, lines->place.column - cell->span.column) : UINT16_MAX;
    return true;
}

static bool read_line(CsvLines *lines) {
    const Source *source = lines->place.source;
    CsvLine *line = &lines->line;
    line->count = 0;
    line->start = lines->offset;
    g_string_truncate(lines->texts, 0);
    for (;; step(lines)) {
        if (!read_cell(lines))
            return false;
        if (lines->offset == source->length || source->text[lines->offset] != lines->delimiter)
            break;
    }
    line->end = lines->offset;
    for (uint32_t number = lines->place.line;
         lines->offset < source->length && lines->place.line == number;)
        step(lines);
    line->next = lines->offset;
    return true;
}

const CsvLine *csv_lines_next(CsvLines *lines) {
    while (!lines->failed && lines->offset < lines->place.source->length && read_line(lines)) {
        if (lines->texts->len == lines->line.count)
            continue;
        const char *text = lines->texts->str;
        EACH (cell, lines->line) {
            cell->text = text;
            text += strlen(text) + 1;
        }
        return &lines->line;
    }
    return NULL;
}

void csv_append_cell(GString *out, const char *text, char delimiter) {
    /* Without its quotes, "null" would be read as an empty cell. */
    if (!strpbrk(text, ",\"\r\n") && !strchr(text, delimiter) &&
        g_ascii_strcasecmp(text, "null") != 0) {
        g_string_append(out, text);
        return;
    }
    size_t length = strlen(text), start = out->len, size = csv_write(NULL, 0, text, length);
    g_string_set_size(out, start + size);
    csv_write(out->str + start, size, text, length);
}
