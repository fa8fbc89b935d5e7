/* The README section: a view of the judgement, laid out by a template. */
#pragma once

#include "gate/judgement.h"

/* Layout 1 is the section of release 1.0, which report/layout1/ keeps as it was. */
typedef enum { LAYOUT_1 = 1, LAYOUT_2 } Layout;

/* That layout's variables, as docs/templates.md lists them. A table keeps at most `most_rows` rows
 * and says so; 0 keeps all. */
Node *section_view(Arena *arena, const Judgement *judgement, Layout layout, size_t most_rows);

/* Appends the template's text, which ends in one newline. {{> name}} is the built-in
 * templates/name.md. False after a finding, which only a user's template can cause. */
bool section_render(GString *out, const Source *template, const Node *view, Findings *findings);

/* The built-in templates/NAME.md, or NULL. */
const Source *section_template(Arena *arena, const char *name);

/* The whole section. `template` NULL is the layout's own; a user's gets the variables of both
 * layouts. `plot` is the link to an SVG, or NULL. */
bool report_section(GString *out, const Judgement *judgement, Layout layout, const Source *template,
                    const char *plot, Findings *findings);
