/* The README section: a view of the judgement, laid out by a template. */
#pragma once

#include "gate/judgement.h"

/* The variables, as docs/templates.md lists them. */
Node *section_view(Arena *arena, const Judgement *judgement);

/* Appends the template's text, which ends in one newline. {{> name}} is the built-in
 * templates/name.md. False after a finding, which only a user's template can cause. */
bool section_render(GString *out, const Source *template, const Node *view, Findings *findings);

/* The built-in templates/NAME.md, or NULL. */
const Source *section_template(Arena *arena, const char *name);

/* The whole section. `template` NULL is the built-in one. `plot` is the link to an SVG, or NULL. */
bool report_section(GString *out, const Judgement *judgement, const Source *template,
                    const char *plot, Findings *findings);

/* The decision and its table alone, with no heading. */
void report_opening(GString *out, const Judgement *judgement);

/* The labels of the candidates with that outcome. Several go by their number formats instead, as in
 * "NVFP4", if each label holds its format and no other variant's does. */
Words name_outcome(Arena *arena, const Judgement *judgement, Verdict outcome);

/* "FP8 E4M3" for fp8-e4m3. A format that is not spelt like that stays as typed. */
const char *name_format(Arena *arena, const char *format);
