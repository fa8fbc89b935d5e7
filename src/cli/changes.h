/* The studies that differ from a base commit: what `diff`, `gate` and `pr --since` share. */
#pragma once

#include "cli/records.h"

typedef struct {
    RecordOptions *options;
    DiffReport report;   /* its `review` has the reviewer's items */
    bool keeps_demanded; /* set it to have the next filled */
    /* Those whose results a description must show. They live until the options are cleared. */
    LIST_OF(const Visit *) demanded;
    Findings notes;      /* of the studies that were removed */
    GHashTable *renamed; /* old paths */
} ChangeSet;

/* `options->revision` is the base; with ABOUT_CHANGES itself, and else where HEAD left it. */
ChangeSet changes_new(RecordOptions *options, DiffFormat format);

/* Makes the whole pass, and fails only where a record or the base is invalid. */
ExitCode changes_gather(ChangeSet *set, Operands operands);

/* The policy whose `pr` template counts: the base's, so that a change cannot bring its own. The
 * pass has been made. NULL if there is no valid one. */
const Policy *changes_template_policy(const RecordOptions *options);

/* The steps of that pass, for a command that makes its own. The first runs on any thread, and gives
 * NULL for what is no file of the repository. */
const StudyDiff *changes_compare(const RecordOptions *options, const Visit *visit);
void changes_add(ChangeSet *set, Visit *visit, const StudyDiff *diff);
void changes_finish(ChangeSet *set);
