/* The section of release 1.0. READMEs and users' templates hold its words, so they do not change.
 */
#pragma once

#include "gate/judgement.h"

/* Adds its variables. The exceptions that 1.0 did not know are left out unless asked for. */
void layout1_put(Arena *arena, const Judgement *judgement, size_t most_rows, bool all_exceptions,
                 Node *view);

/* The method as a description shows it: the lists `environment`, `procedure` and `rules`. */
void section_put_method_by_topic(Arena *arena, const Study *study, Node *view);

/* What an unknown rule still needs: "lDDT is not measured on B300". */
const char *reason_open_question(Arena *arena, const Study *study, const RuleResult *rule);
