/* From a judgement to findings. Nothing here changes a verdict. */
#pragma once

#include "gate/judgement.h"

/* Judges the study, in the findings' arena, and adds its errors, such as decision-mismatch. */
const Judgement *review_judge(const Study *study, Findings *findings);

/* Adds the warnings and notes: the gate's remarks, and the checks of prose and form. */
void review_study(const Judgement *judgement, Findings *findings);
