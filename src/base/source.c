/* Lines and columns of a text. */
#include "base/source.h"

#include <string.h>

Source *source_new(Arena *arena, const char *path, const char *text, size_t length) {
    Source *source = ARENA_NEW(arena, Source, 1);
    *source = (Source){path, text, length};
    return source;
}

size_t source_bom_length(const Source *source) {
    return source->length >= 3 && memcmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

size_t source_line_end(const Source *source, size_t at) {
    /* strcspn also stops at a NUL inside the text. */
    while ((at += strcspn(source->text + at, "\r\n")) < source->length && !source->text[at])
        at++;
    return at;
}

size_t source_next_line(const Source *source, size_t at) {
    size_t end = source_line_end(source, at);
    if (end == source->length)
        return end;
    return end + (source->text[end] == '\r' && source->text[end + 1] == '\n' ? 2 : 1);
}

Span source_span_at(const Source *source, size_t offset) {
    Span span = {source, 1, 1, 1};
    offset = MIN(offset, source->length);
    size_t start = source_bom_length(source);
    while (source_line_end(source, start) < offset) {
        start = source_next_line(source, start);
        span.line++;
    }
    for (size_t at = start; at < offset; at++)
        span.column += (source->text[at] & 0xC0) != 0x80;
    return span;
}
