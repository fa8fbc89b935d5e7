/* The warnings. Private to review/. */
#pragma once

#include "gate/judgement.h"

void warn_timing_contract(const Judgement *judgement, Findings *findings);
void warn_needless_override(const Judgement *judgement, Findings *findings);
void warn_split_total(const Judgement *judgement, Findings *findings);
void warn_recipe(const Judgement *judgement, Findings *findings);
void warn_of_remarks(const Judgement *judgement, Findings *findings);
void warn_unused(const Judgement *judgement, Findings *findings);
