/* Reading a text through a selector, for the tests of evidence/. */
#pragma once

#include "evidence/evidence.h"

typedef struct {
    FileValues samples; /* none after a finding */
    Findings findings;
} Outcome;

/* `selector` is a JSON map. */
Outcome test_read_files(Arena *arena, const Source *const *sources, size_t count,
                        const char *selector, const Metric *metric);

/* The same for one file, and a metric of which only the unit matters. */
Outcome test_read_evidence(Arena *arena, const Source *source, const char *selector,
                           const char *unit);

/* "[1 2]" for samples, "1" for one figure, "[a=1 b=0]" for examples with ids, or a text. Before
 * it comes "code: message (help)" for each finding. */
const char *test_describe_outcome(Arena *arena, Outcome outcome);

/* Fails unless `actual` holds `expected`. */
void assert_contains(const char *actual, const char *expected);
