#include "markdown/code.h"

#include "markdown/escape.h"

#include <string.h>

static const char *next_backtick(const char *at, const char *end) {
    return memchr(at, '`', (size_t)(end - at));
}

void code_spans_start(CodeSpans *spans, Slice text) {
    *spans = (CodeSpans){.end = text.end};
    for (const char *at = text.start; (at = next_backtick(at, text.end));) {
        size_t run = slice_run((Slice){at, text.end}, '`');
        if (run <= LONGEST_BACKTICK_RUN)
            spans->last_run[run] = at;
        at += run;
    }
}

const char *code_span_end(const CodeSpans *spans, const char *at) {
    size_t opener = slice_run((Slice){at, spans->end}, '`');
    if (opener > LONGEST_BACKTICK_RUN || !spans->last_run[opener] || spans->last_run[opener] <= at)
        return NULL;
    for (size_t run = 0, skip = opener; run != opener; skip = run) {
        at = next_backtick(at + skip, spans->end);
        run = slice_run((Slice){at, spans->end}, '`');
    }
    return at + opener;
}

static void fill(char *text, size_t length, char filler) {
    for (size_t i = 0; i < length; i++)
        if (text[i] != '\n' && text[i] != '\r')
            text[i] = filler;
}

void code_fill_spans(char *text, size_t length, char filler) {
    if (!memchr(text, '`', length))
        return;
    CodeSpans spans;
    code_spans_start(&spans, (Slice){text, text + length});
    const char *comment_end = text; /* NULL once there is none */
    for (size_t i = 0; i < length;) {
        /* A backtick in a comment opens nothing. */
        if (comment_end && g_str_has_prefix(text + i, "<!--") &&
            (comment_end = slice_find((Slice){text + i + 2, spans.end}, "-->"))) {
            i = (size_t)(comment_end - text);
            continue;
        }
        if (text[i] != '`') {
            i += text[i] == '\\' ? 2 : 1;
            continue;
        }
        const char *end = code_span_end(&spans, text + i);
        if (end)
            fill(text + i, (size_t)(end - text) - i, filler);
        i = end ? (size_t)(end - text) : i + slice_run((Slice){text + i, spans.end}, '`');
    }
}

char *code_blanked(Arena *arena, const Outline *outline) {
    char *text = arena_strndup(arena, outline->source->text, outline->source->length);
    const Line *lines = outline->lines;
    for (size_t i = 0; i < outline->block_count; i++) {
        const Block *block = &outline->blocks[i];
        size_t start = lines[block->first].content, length = lines[block->last].end - start;
        if (block_is_code(block))
            fill(text + start, length, ' ');
        else if (block->kind == BLOCK_TABLE)
            for (const Line *row = &lines[block->first]; row <= &lines[block->last]; row++)
                code_fill_spans(text + row->content, row->end - row->content, ' ');
        else if (block->kind != BLOCK_HTML)
            code_fill_spans(text + start, length, ' ');
    }
    return text;
}

char *markdown_without_code(Arena *arena, const char *prose) {
    if (!strpbrk(prose, "`\t") && !strstr(prose, "~~~") && !strstr(prose, "    "))
        return arena_strdup(arena, prose);
    return code_blanked(arena, outline_read(arena, source_new(arena, "", prose, strlen(prose))));
}
