/* What a reviewer of a study would ask. No warning changes a verdict. */
#pragma once

#include "gate/judgement.h"

/* Adds warnings, before the policy's severities are applied. */
void review_study(const Judgement *judgement, Findings *findings);
