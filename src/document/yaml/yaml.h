/* YAML text into a tree with positions, through libyaml's events. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

/* Reads the file's one document. Aliases share their node, `<<` is merged, keys that start with
 * "x-" are dropped, and a blank scalar is null. NULL when the text cannot be read to its end; after
 * a lesser fault, such as a repeated key, there is a tree as well as a finding. */
const Node *yaml_read(const Source *source, Findings *findings);

/* Null, boolean, number or string: what YAML 1.2 makes of unquoted text that is not empty. */
NodeKind yaml_plain_kind(const char *text);
