/* Reading a text through a selector, for the tests of evidence/. */
#pragma once

#include "evidence/evidence.h"

typedef struct {
    Samples samples; /* none after a finding */
    Findings findings;
} Outcome;

/* `selector` is a JSON map, and `unit` the metric's. */
Outcome test_read_evidence(Arena *arena, const Source *source, const char *selector,
                           const char *unit);

/* "[1 2]" for samples, "1" for one figure, or "code: message (help)". */
const char *test_describe_outcome(Arena *arena, Outcome outcome);

/* Fails unless `actual` holds `expected`. */
void assert_contains(const char *actual, const char *expected);
