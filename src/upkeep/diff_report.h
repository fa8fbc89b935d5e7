/* `diff`'s output: flips first, and then what else changed in each study. */
#pragma once

#include "upkeep/diff.h"

typedef enum { DIFF_TEXT, DIFF_MARKDOWN, DIFF_JSON, DIFF_LIST } DiffFormat;

typedef struct {
    DiffFormat format;
    Arena *arena;
    GString *first, *rest;   /* what is said of flips, and all else */
    const char *policy_path; /* NULL unless the policy differs */
    Changes policy;
    size_t flips, by_status[STUDY_REMOVED + 1];
    size_t only_held; /* studies that are held to a new policy, with the same verdicts */
} DiffReport;

DiffReport diff_report_new(Arena *arena, DiffFormat format);

/* It keeps nothing of `diff`. */
void diff_report_add(DiffReport *report, const StudyDiff *diff);

/* `base` is the commit's id. */
GString *diff_report_finish(const DiffReport *report, const char *base);
