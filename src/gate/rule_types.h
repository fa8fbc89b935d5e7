/* The kinds of rule. Each row needs NAME_rule in gate/rules/ and NAME_wording in report/wording/:
 * without either the program does not link. */
#pragma once

#include "study/study.h"

#define RULE_TYPES(ROW)                                                                            \
    ROW(speedup)                                                                                   \
    ROW(quality)                                                                                   \
    ROW(determinism)

/* In the order of the rows. A rule's `kind` is its place here. */
extern const RuleTypes rule_types;
