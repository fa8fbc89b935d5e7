/* Which boxes a generated description ticks. */
#pragma once

#include "gate/judgement.h"
#include "pr/template.h"

/* False after a finding: pr.categories or pr.risk names an option that the template lacks. */
bool pr_check_choices(const Study *study, const PrTemplate *template, Findings *findings);

/* The part's options, as a list of {mark, label}. */
Node *pr_boxes(Arena *arena, const Judgement *judgement, const Part *part, bool self_reviewed);
