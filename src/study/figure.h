/* The grammar of a written figure: 0.433, 433 us, <1e-4, 2.6..3.4 s, 1 ± 2%, 1.05x over fp8,
 * 35% less, 379/400. */
#pragma once

#include "study/study.h"

typedef struct {
    Value value;      /* without `over` */
    bool is_gain;     /* written with an x */
    const char *over; /* the id after "over", or NULL */
} Figure;

typedef struct {
    Code code;
    const char *message, *help;
} FigureFault;

/* Reads `text` into `unit` (NULL: it must have none). On a fault, says what it is. */
bool figure_parse(Arena *arena, Figure *figure, const char *text, const char *unit,
                  FigureFault *fault);

/* Whether all of the text is nan or inf, as YAML, C or Python spells them. */
bool figure_read_non_finite(double *value, const char *text);

/* Whether the text is "-", which stands for "not measured". */
bool figure_is_dash(const char *text);

/* Whether the text is x, X or the multiplication sign. */
bool figure_is_times_sign(const char *text);

void figure_report(const FigureFault *fault, Span span, Findings *findings);
