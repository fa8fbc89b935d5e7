/* The section of release 1.0. READMEs and users' templates hold its words, so they do not change.
 */
#pragma once

#include "gate/judgement.h"

/* Adds its variables. The exceptions that 1.0 did not know are left out. */
void layout1_put(Arena *arena, const Judgement *judgement, size_t most_rows, Node *view);
