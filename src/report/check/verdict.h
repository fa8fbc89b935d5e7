/* A judgement as `check` prints it. `judgement` is NULL for an invalid record. */
#pragma once

#include "document/json/json.h"
#include "gate/judgement.h"

/* Without a `path` there is no record: only the candidates are printed, and a waiver is offered as
 * an option. An invalid record prints nothing. */
void report_verdict_text(GString *out, const char *path, const Judgement *judgement, bool colour);

void report_verdict_json(JsonWriter *json, const char *path, const Judgement *judgement);

/* For a step summary: a heading with the verdict, and the section's opening. */
void report_verdict_markdown(GString *out, const char *path, const Judgement *judgement);
