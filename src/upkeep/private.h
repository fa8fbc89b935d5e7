/* What the files of upkeep/ share. */
#pragma once

#include "upkeep/upkeep.h"

/* The path that a record had in the commit, which differs if it was renamed; NULL if it is new. */
const char *since_old_path(const Since *since, Identity identity);

/* Things are compared as digests of ids, and of amounts in a common unit. So labels, order and the
 * way that a figure is written make no difference. */
typedef guint64 Digest;

Digest digest_mix(Digest digest, guint64 more);
Digest digest_text(Digest digest, const char *text);
Digest digest_id(Digest digest, const Named *named);

/* From a metric's unit to the common one. Finding it is slow. A gain has none. */
typedef struct {
    double factor;
    Digest unit;
} DigestScale;

#define NO_SCALE ((DigestScale){1, 0})

DigestScale digest_scale(const Metric *metric);
Digest digest_value(const Value *value, DigestScale of_metric);
Digest digest_interval(double centre, double low, double high, DigestScale scale);

/* `rule` is NULL for a count. */
Digest digest_threshold(Digest digest, const Threshold *threshold, const Rule *rule);

/* In order of kind. */
Changes diff_judgements(Arena *arena, const Judgement *before, const Judgement *after);

/* Their subjects are keys, such as "thresholds.min". */
Changes diff_policies(Arena *arena, const Policy *before, const Policy *after);

/* "TensorRT on B200: 11.4 → 11.5". */
const char *diff_describe(Arena *arena, const Change *change);

/* The variant's number format of "weights" or "activations", or NULL. */
const char *diff_format_of(const Study *study, const Variant *variant, const char *part);

/* Whether two names are of one format. Either may be NULL. */
bool diff_is_same_format(const char *a, const char *b);

/* The candidate with that variant's id, or NULL. `judgement` may be NULL. */
const CandidateResult *diff_find_candidate(const Judgement *judgement, const Variant *variant);

/* Adds not-remeasured wherever old figures now stand for another device, software or format. */
void diff_find_old_figures(Findings *findings, const Study *before, const Study *now);

/* For a record whose old rows cannot be read: whether its hardware or a recipe was edited. */
bool diff_may_have_new_setup(const Node *before, const Node *now);

/* Whether a row has a job or a figure that the base lacks. */
bool diff_has_new_rows(Arena *arena, const Study *before, const Study *now);

/* Fills `diff->review` from the rest of it. `before` is NULL for a new or an unknown study. */
void diff_list_for_review(Arena *arena, StudyDiff *diff, const Judgement *before,
                          const Judgement *now);

/* The files of studies: records, evidence, READMEs and plots. They are never source code.
 *
 * A study often lives in the folder that it is about. If its files counted, committing it would
 * make it and its neighbours stale, and no commit could mend that. */

typedef struct Exclusions Exclusions;

Exclusions *exclusions_new(Arena *arena);

/* Adds one study's files, and borrows nothing. */
void exclusions_add(Exclusions *exclusions, const char *record, Words own_files);

/* Adds those of all the project's studies, once. It reads the records that were not added. */
void exclusions_complete(Exclusions *exclusions, Workspace *workspace, const Project *project);

/* `path` is absolute and normal. */
bool exclusions_have(const Exclusions *exclusions, const char *path);
