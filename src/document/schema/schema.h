/* JSON Schema, draft 2020-12: the keywords that schemas/ uses, and no others.
 *
 * Messages are made from the schema's own words: a `title` says what was expected ("an id"), and a
 * `description` becomes the help line. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

typedef struct Schema Schema;

/* NULL after a finding, such as for a keyword that is not supported. The schema lives in the
 * findings' arena, and any number of threads may use it. */
const Schema *schema_compile(const Node *json, Findings *findings);

/* One of the built-in schemas, such as "schemas/study.schema.json". */
const Schema *schema_built_in(Arena *arena, const char *path);

/* An entry of the root's $defs, or NULL. */
const Schema *schema_definition(const Schema *root, const char *name);

/* Reports every fault. With NULL for `findings` it only answers. */
bool schema_validate(const Schema *schema, const Node *node, Findings *findings);
