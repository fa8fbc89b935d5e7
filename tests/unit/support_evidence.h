/* Reading a text through a selector, for the tests of evidence/. */
#pragma once

#include "evidence/evidence.h"

#define METRIC(...) (&(Metric){.name.id = "m", .ideal = NAN, __VA_ARGS__})
#define TIME_IN(in) METRIC(.is_speed = true, .better = BETTER_LOWER, .unit = (in))
#define RATE_IN(in) METRIC(.is_speed = true, .better = BETTER_HIGHER, .unit = (in))
#define SCORE_IN(in) METRIC(.better = BETTER_HIGHER, .unit = (in))
#define MS TIME_IN("ms")
#define SCORE SCORE_IN(NULL)
#define LOSS METRIC(.better = BETTER_LOWER)
#define TEXT METRIC(.better = BETTER_SAME)

/* A part of what any selector gives for a run that failed. */
#define FAILED ", so the value is set aside (run it again, or write failed:"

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

/* In `text` and `selector`, ' stands for ", and a form feed parts the files of a pattern. A file's
 * first line may be "@NAME". An `expected` that has a colon is a part of the outcome, and any other
 * is all of it. */
void assert_evidence(const Metric *metric, const char *text, const char *selector,
                     const char *expected);

Outcome test_read_text(Arena *arena, const Metric *metric, const char *text, const char *selector);

/* Fails unless `actual` holds `expected`. */
void assert_contains(const char *actual, const char *expected);
