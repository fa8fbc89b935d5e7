/* From the text of a record to its study, and of studygate.yaml to its policy. */
#pragma once

#include "document/schema/schema.h"
#include "study/study.h"

/* The way to the disk, which study/ does not touch. Faults go to the findings given to study_load.
 * Both add what they read to study->evidence. */
typedef struct {
    /* The rows of `{file: ...}` as a list of maps with places; NULL for none. `keys` are the words
     * that a header may hold. The loader validates each row as it does a written one. */
    const Node *(*read_rows)(void *context, Study *study, const Node *reference, const Words *keys);
    /* False after a finding. `reference` has passed the schema. */
    bool (*read_values)(void *context, Study *study, const Node *reference, const Metric *metric,
                        FileValues *values);
    void *context;
} StudyFiles;

/* Reports every fault; NULL when the text is not YAML at all. After any finding of LEVEL_INVALID
 * only the study's `root` may be read. `schema` is that of schemas/study.schema.json. The study
 * lives in the findings' arena, and borrows the policy. */
Study *study_load(const Source *source, const Schema *schema, RuleTypes rule_types,
                  const Policy *policy, const StudyFiles *files, Findings *findings);

/* Reports every fault, and then returns NULL. `schema` is that of schemas/policy.schema.json. */
const Policy *policy_load(const Source *source, const Schema *schema, Findings *findings);

/* What `measure` writes in a row beside its figures, for the loader and for `measure` itself. */

/* A command under `measure` whose output is read. */
typedef struct {
    const Node *keys; /* the map that holds "command", "output" and "metrics" */
    bool is_evaluation;
    const char *stamp;
} MeasureStep;

typedef LIST_OF(MeasureStep) MeasureSteps;

/* The timed command, if there is one, and then each evaluation. */
MeasureSteps measure_steps(Arena *arena, const Node *root);

/* A digest of the record's build command and of `command`, which may be NULL. */
const char *stamp_of(Arena *arena, const Node *root, const Node *command);

/* The row key "stamp" or "unfinished", with as many "_" as it takes to be no metric's id. */
const char *stamp_key(Arena *arena, const Study *study, const char *key);

/* Whether a step scores the same thing for every build. */
bool step_ignores_build(const Node *root, const MeasureStep *step);

/* The text of a cell such as `retired`; NULL if it only says "nothing", as 0 and NA do. */
const char *cell_said(const char *text);

/* Whether a row's `software` cell, which may be NULL, is that of the hardware. */
bool software_is_current(const char *cell, const Hardware *hardware);

/* That cell for a new row, or NULL. */
const char *software_cell(Arena *arena, const Hardware *hardware);
