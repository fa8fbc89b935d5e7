/* The one place where remarks are put into words. All text is plain, without a full stop. */
#pragma once

#include "gate/judgement.h"

/* What is the matter, with its figures. It leaves out the candidate's label and the reason. */
const char *remark_text(Arena *arena, const Judgement *judgement, const Remark *remark);

/* How to mend what is open or at fault; else NULL. */
const char *remark_help(Arena *arena, const Judgement *judgement, const Remark *remark);

/* The key of an open doubt, as YAML and a shell take it; NULL if no waiver can accept it. */
const char *remark_waiver_key(Arena *arena, const Judgement *judgement, const Remark *remark);

/* The help, and for a doubt the waiver to paste. */
const char *remark_cure(Arena *arena, const Judgement *judgement, const Remark *remark);
