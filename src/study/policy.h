/* studygate.yaml: the project's thresholds, and where its records and READMEs are. */
#pragma once

#include "document/schema/schema.h"
#include "study/study.h"

struct Policy {
    const Node *root;    /* NULL without a file; `pr` is read from here */
    const Node *records; /* a list of patterns, from the project root */
    const Node *readme;  /* a path from the project root, which may hold {family} */
    bool plot;
    const Node *thresholds, *metrics, *devices, *severity;
};

/* The policy of a project that has no file. */
extern const Policy default_policy;

/* Reports every fault, and then returns NULL. `schema` is that of schemas/policy.schema.json. */
const Policy *policy_load(const Source *source, const Schema *schema, Findings *findings);

/* Gives each warning and note the level that `severity` asks for. */
void policy_apply_severity(const Policy *policy, Findings *findings);
