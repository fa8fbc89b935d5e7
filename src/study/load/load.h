/* From a record's text to its study. */
#pragma once

#include "base/text.h"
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
