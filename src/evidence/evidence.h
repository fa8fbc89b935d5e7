/* Samples out of a benchmark's own output. No I/O. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

/* The unit that samples are wanted in (or NULL), and the way to it from others. */
typedef struct {
    const char *unit;
    bool (*convert)(double *value, const char *from, const char *to);
} Target;

/* Which numbers of a file are meant: a `tool`, `pointer`, `column` or `match`, with its options. */
typedef struct Selector Selector;

/* NULL after a finding. It lives in the findings' arena. */
const Selector *selector_new(const Node *map, Target target, Findings *findings);

/* A file's text, with whatever has been parsed of it so far. */
typedef struct Evidence Evidence;

Evidence *evidence_new(Arena *arena, const Source *source);

typedef struct {
    double *values; /* in the evidence's arena, in the file's order; may be non-finite */
    size_t count;   /* 1 or more */
    bool is_single; /* one figure, and not a list of samples */
} Samples;

/* False after a finding at the selector, which gives the place in the file and quotes nothing of
 * it but the names of entries. `*samples_left` is counted down. */
bool evidence_read(Samples *samples, Evidence *evidence, const Selector *selector,
                   size_t *samples_left, Findings *findings);

/* The median; or, if a sample is not finite, that one. Sorts the samples. */
double samples_centre(Samples samples);

/* Restates a finding about another file at `span`, with that file's path and position. */
void evidence_report(const Finding *fault, Span span, Findings *findings);
