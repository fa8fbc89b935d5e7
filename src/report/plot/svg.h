/* The plot's canvas, shapes and text. Lengths are pixels; a style is a list of CSS classes. */
#pragma once

#include "gate/judgement.h"

enum { SVG_SMALL = 11, SVG_NORMAL = 12, SVG_BOLD = 14, SVG_TITLE = 17 }; /* sizes to measure by */

void svg_open(GString *out, double width, double height, const char *title);
void svg_close(GString *out);

void svg_line(GString *out, const char *style, double x1, double y1, double x2, double y2);
void svg_box(GString *out, const char *style, double x, double y, double width, double height);

/* A dot, a diamond or a cross, so that the result needs no colour. */
void svg_mark(GString *out, Result result, bool gated, double x, double y);

/* `y` is the middle of the line. Spans may follow, until svg_text_end. */
void svg_text_begin(GString *out, const char *style, double x, double y, const char *text);
void svg_text_span(GString *out, const char *style, const char *text);
void svg_text_end(GString *out);
void svg_text(GString *out, const char *style, double x, double y, const char *text);

/* A generous guess, since the reader's font is not known. */
double svg_text_width(const char *text, double size);

/* The text as one line, with its middle left out if it is wider than `width`. */
const char *svg_fit(Arena *arena, const char *text, double size, double width);
