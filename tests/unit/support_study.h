/* Small records for tests, and their judgement as a string that a test can spell out. */
#pragma once

#include "support.h"

#include "gate/judgement.h"

/* Each part is flow-style YAML without its brackets; NULL takes the default. The metrics are `t`
 * (ms, lower) and `rate` (higher) in speed, and `q` (higher, ideal 1), `err` (lower, ideal 0), `db`
 * (higher) and `digest` (same) in quality. */
typedef struct {
    const char *speed, *quality, *rules;
    const char *hardware; /* g0 */
    const char *workloads;
    const char *variants; /* base, the candidate new, and the floor ok */
    const char *waive;    /* all three kinds */
    const char *policy;   /* the keys of a policy file */
} Example;

/* NULL for an invalid record. The findings are sorted. */
const Judgement *judge_example(const Example *example, Findings *findings);

/* "pass 1.2 [1.1 1.3] vs 1.1" for each cell of the first candidate's last rule, joined by "; ". */
const char *describe_cells(Arena *arena, const Judgement *judgement);

/* The codes of all findings but `waived`, joined by spaces. */
const char *describe_codes(const Findings *findings);
