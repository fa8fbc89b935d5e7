/* studygate.yaml: the project's thresholds, and where its records and READMEs are. */
#pragma once

#include "document/schema/schema.h"
#include "study/threshold.h"

struct Policy {
    const Node *root;             /* NULL without a file; `pr` is read from here */
    const Node *records;          /* a list of patterns, from the project root */
    const Node *readme;           /* a path from the project root, which may hold {family} */
    const Node *template, *index; /* paths from the project root */
    const Node *ignore;           /* a list of patterns, for `stale` */
    bool plot;
    const Node *thresholds, *metrics, *formats, *coverage, *devices, *severity;
};

/* The policy of a project that has no file. */
extern const Policy default_policy;

/* Reports every fault, and then returns NULL. `schema` is that of schemas/policy.schema.json. */
const Policy *policy_load(const Source *source, const Schema *schema, Findings *findings);

/* Gives each warning and note the level that `severity` asks for. */
void policy_apply_severity(const Policy *policy, Findings *findings);

/* The first entry of `formats` for this comparison, or NULL. */
const Pair *policy_format(const Policy *policy, const Variant *candidate, const Variant *against);

/* A threshold as the policy writes it. */
typedef struct {
    const Node *node;   /* NULL when the policy has none */
    const char *format; /* the entry of `formats` that it stands in, or NULL */
} Setting;

/* From the format's `metrics`, else from `metrics`. `format` may be NULL. */
Setting policy_for_metric(const Policy *policy, const Pair *format, const Metric *metric,
                          ThresholdKey key, bool in_any_case);

/* From the format's `thresholds`, else from `thresholds`. */
Setting policy_in_general(const Policy *policy, const Pair *format, ThresholdKey key);

/* The setting's threshold, or without one the default. Its amount is NAN, and `fault` says why, if
 * it does not suit the metric. */
Threshold policy_threshold(Arena *arena, Setting setting, ThresholdKey key, const Metric *metric,
                           FigureFault *fault);

/* What the rule asks of that candidate. */
const Thresholds *policy_thresholds_for(const Policy *policy, const Rule *rule,
                                        const Variant *candidate);

Coverage policy_coverage(const Policy *policy, const RuleType *type);
