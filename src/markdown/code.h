/* Where the code is in Markdown text. */
#pragma once

#include "markdown/outline.h"
#include "markdown/row.h"

/* GitHub reads a longer run of backticks as text. */
enum { LONGEST_BACKTICK_RUN = 80 };

/* Finds the code spans of one paragraph or cell in linear time. */
typedef struct {
    const char *end;
    const char *last_run[LONGEST_BACKTICK_RUN + 1]; /* by length; NULL if there is none */
} CodeSpans;

void code_spans_start(CodeSpans *spans, Slice text);

/* The end of the span that the backticks at `at` open, or NULL if nothing closes them. */
const char *code_span_end(const CodeSpans *spans, const char *at);

/* Overwrites the text's code spans with `filler`, but for their line breaks. */
void code_fill_spans(char *text, size_t length, char filler);

/* A copy of the document with spaces in place of its code spans and code blocks. */
char *code_blanked(Arena *arena, const Outline *outline);
