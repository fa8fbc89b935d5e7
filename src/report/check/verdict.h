/* A judgement as `check` prints it. */
#pragma once

#include "gate/judgement.h"

/* `judgement` is NULL for an invalid record, for which the text form has nothing to say. */
void report_verdict_text(GString *out, const char *path, const Judgement *judgement, bool colour);

/* On one line. */
void report_verdict_json(GString *out, Arena *arena, const char *path, const Judgement *judgement);

/* For a step summary. */
void report_verdict_markdown(GString *out, const char *path, const Judgement *judgement);

/* How the verdict stands to the decisions: ", as recorded", ", decided ship" or "". */
const char *report_decision_remark(const Judgement *judgement);
