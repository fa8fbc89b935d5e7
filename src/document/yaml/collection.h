/* The children of a YAML map or list, checked and put in place. Private to document/. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

/* `children` alternate between key and value. */
void yaml_finish_map(Node *map, Node **children, size_t count, bool flow, Findings *findings);
void yaml_finish_list(Node *list, Node **children, size_t count, bool flow, Findings *findings);

/* Stands for something that has been reported. */
Node *yaml_faulty_node(Arena *arena, Span span);
