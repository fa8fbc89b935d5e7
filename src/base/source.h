/* Input text, and places in it. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    const char *path; /* as the user would type it */
    const char *text; /* followed by a NUL; NULL if unread, or if findings must not quote it */
    size_t length;
} Source;

typedef struct {
    const Source *source;
    uint32_t line;   /* from 1; 0 for the file as a whole */
    uint32_t column; /* in characters, from 1 */
    uint32_t width;  /* in characters; an underline stops at the line's end */
} Span;

/* Borrows both strings. `text` may be NULL. */
Source *source_new(Arena *arena, const char *path, const char *text, size_t length);

/* The span of one character at a byte offset. Takes time in proportion to the offset. */
Span source_span_at(const Source *source, size_t offset);

/* 3 when the text starts with UTF-8's byte-order mark, which no column counts; else 0. */
size_t source_bom_length(const Source *source);

/* Where the line that holds `at` ends, and where the next one starts. LF, CRLF and CR end lines. */
size_t source_line_end(const Source *source, size_t at);
size_t source_next_line(const Source *source, size_t at);
