/* Where a study's README and plot are. */
#pragma once

#include "project/record.h"

/* The policy's `readme` pattern with that family. */
const char *readme_for_family(Arena *arena, const Node *pattern, const char *family);

/* A valid record's own `readme`, else the policy's, confined. NULL when neither names one, or
 * after a finding. */
const char *readme_path(const Record *record, Findings *findings);

/* The plot's file, which lies beside the README. */
const char *readme_plot_name(Arena *arena, const Study *study);
