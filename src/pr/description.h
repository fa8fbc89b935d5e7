/* A description as its reader sees it: sections, subsections, ticked boxes and whether there are
 * words. */
#pragma once

#include "markdown/outline.h"
#include "pr/template.h"

/* A section includes its subsections. */
typedef struct {
    GHashTable *subsections; /* by pr_title_key; of two equal titles, the last */
    GHashTable *ticked;      /* labels */
    bool has_content;
} Passage;

/* The whole description, whose `subsections` are its sections. The template tells a title that is
 * underlined from a sentence above a rule. */
const Passage *description_read(Arena *arena, const Outline *outline, const PrTemplate *template);

/* NULL when the description lacks that section or subsection. */
const Passage *description_find(const Passage *description, const Part *part);

bool passage_has_ticked(const Passage *passage, const char *label);

/* Whether this Markdown would keep a section from being empty. */
bool description_is_content(const char *markdown);
