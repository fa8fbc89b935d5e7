/* YAML text into a tree with positions, through libyaml's events. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

/* Reads the file's one document. Aliases share their node, `<<` is merged, keys that start with
 * "x-" are dropped, and a blank scalar is null. NULL when the text cannot be read to its end; after
 * a lesser fault, such as a repeated key, there is a tree as well as a finding. */
const Node *yaml_read(const Source *source, Findings *findings);
