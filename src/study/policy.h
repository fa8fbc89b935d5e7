/* studygate.yaml: the project's thresholds, and where its records and READMEs are. */
#pragma once

#include "base/text.h"
#include "document/schema/schema.h"
#include "study/threshold.h"

/* A threshold as the policy writes it. Its meaning waits for a metric's unit. */
typedef struct {
    const char *text; /* NULL when the policy has none */
    Span span;
} Setting;

typedef struct {
    const char *pattern;
    Setting settings[THRESHOLD_KEYS];
} MetricSettings;

/* The thresholds of the whole project, or of one entry of its `formats`. */
typedef struct {
    const char *format, *against; /* patterns, or NULL */
    Setting general[THRESHOLD_KEYS];
    LIST_OF(MetricSettings) metrics;
} Bar;

typedef struct {
    const char *kind;
    Coverage coverage;
} KindCoverage;

struct Policy {
    const Node *root;             /* NULL without a file; `pr` is read from here */
    const Node *records;          /* a list of patterns, from the project root */
    const Node *readme;           /* a path from the project root, which may hold {family} */
    const Node *template, *index; /* paths from the project root */
    const Node *ignore;           /* a list of patterns, for `stale` */
    bool plot;
    Bar bar;
    LIST_OF(Bar) formats;
    LIST_OF(KindCoverage) coverage;
    Words devices;
    bool has_severity;
    struct {
        bool is_set;
        Level level;
    } severity[CODE_COUNT];
    LIST_OF(const Policy *) earlier; /* each is whole, with its `before` */
    const char *before;              /* of an entry of `earlier`: its date */
    const Policy *latest;            /* see policy_latest */
};

/* The policy of a project that has no file. */
extern const Policy default_policy;

/* Reports every fault, and then returns NULL. `schema` is that of schemas/policy.schema.json. */
const Policy *policy_load(const Source *source, const Schema *schema, Findings *findings);

/* What holds for a record of that date, which may be NULL. */
const Policy *policy_at(const Policy *policy, const char *date);

/* The policy as it would be without `earlier`. */
const Policy *policy_latest(const Policy *policy);

/* The reason that reports give for a doubt whose `severity` is off. */
#define ACCEPTED_BY_POLICY "The policy accepts this kind of doubt."

/* Whether `severity` gives the code that level. */
bool policy_sets(const Policy *policy, Code code, Level level);

/* Gives each warning and note the level that `severity` asks for. */
void policy_apply_severity(const Policy *policy, Findings *findings);

Coverage policy_coverage(const Policy *policy, const RuleType *type);
