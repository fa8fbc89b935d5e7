/* Where the code is in Markdown text. */
#include "markdown/private.h"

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

static void blank(char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (text[i] != '\n' && text[i] != '\r')
            text[i] = ' ';
}

static void blank_spans(char *text, size_t length) {
    if (!memchr(text, '`', length))
        return;
    CodeSpans spans;
    code_spans_start(&spans, (Slice){text, text + length});
    for (size_t i = 0; i < length;) {
        Slice rest = {text + i, spans.end};
        /* A backtick in a comment opens nothing. */
        const char *end = g_str_has_prefix(rest.start, "<!--") ? html_read(rest, false).end : NULL;
        if (text[i] == '`' && (end = code_span_end(&spans, rest.start)))
            blank(text + i, (size_t)(end - rest.start));
        if (end)
            i = (size_t)(end - text);
        else
            i += text[i] == '`' ? slice_run(rest, '`') : text[i] == '\\' ? 2 : 1;
    }
}

Outline code_blanked(Arena *arena, const Outline *outline) {
    char *text = arena_strndup(arena, outline->source->text, outline->source->length);
    const Line *lines = outline->lines;
    EACH (block, outline->blocks) {
        size_t start = lines[block->first].content, length = lines[block->last].end - start;
        if (block_is_code(block))
            blank(text + start, length);
        else if (block->kind == BLOCK_TABLE)
            for (const Line *row = &lines[block->first]; row <= &lines[block->last]; row++)
                blank_spans(text + row->content, row->end - row->content);
        else if (block->kind != BLOCK_HTML)
            blank_spans(text + start, length);
    }
    Outline blanked = *outline;
    blanked.source = source_new(arena, outline->source->path, text, outline->source->length);
    return blanked;
}

char *markdown_without_code(Arena *arena, const char *prose) {
    if (!strpbrk(prose, "`\t") && !strstr(prose, "~~~") && !strstr(prose, "    "))
        return arena_strdup(arena, prose);
    return (char *)code_blanked(arena, outline_of(arena, prose)).source->text;
}
