/* Does a description, as its reader sees it, have what the template requires? */
#pragma once

#include "markdown/outline.h"
#include "pr/template.h"

/* Adds a message for each fault: those of sections, of subsections, then of checkboxes. Adds a
 * hint for each box that is missed because it was mistyped. */
void pr_validate(Words *errors, Words *hints, const PrTemplate *template, const Outline *body,
                 bool draft);

/* Whether this Markdown would keep a section from being empty. */
bool description_is_content(const char *markdown);
