/* A repository's pull-request template, as data: its sections, subsections and checkboxes. */
#pragma once

#include "base/text.h"
#include "study/policy.h"

typedef enum {
    SELECT_NOTHING,
    SELECT_AT_LEAST_ONE,
    SELECT_EXACTLY_ONE,
    SELECT_CONFIRMATION, /* all of them */
} Select;

/* What `pr body` can write under a heading; each is templates/pr-NAME.md. */
typedef enum {
    FILL_BACKGROUND,
    FILL_CRITERIA,
    FILL_RECIPE,
    FILL_RESULTS,
    FILL_ENVIRONMENT,
    FILL_GAPS,
    FILL_NOTES,
    FILL_RATIONALE,
    FILL_KINDS,
} Fill;

const char *fill_name(Fill fill);

/* A section or a subsection. */
typedef struct Part Part;
struct Part {
    const char *title;   /* this and the options are inline Markdown, as in the template */
    const char *key;     /* the title's pr_title_key */
    const Part *section; /* NULL for a section */
    bool needs_content, unless_draft;
    bool is_extra; /* not required: it holds a fill that the template has no place for */
    Select select;
    Words options;
    /* What `pr body` ticks when the record names no option, by the study's outcome. */
    const char *usual, *usual_shipped;
    LIST_OF(Fill) fills;
};

typedef struct {
    LIST_OF(Part *) parts; /* each section, followed by its subsections; each fill is in one */
} PrTemplate;

/* The policy's `pr` key, or the built-in template. NULL after a finding. */
const PrTemplate *pr_template_load(const Policy *policy, Findings *findings);

/* What two titles are compared by: their plain text, in any letter case. */
const char *pr_title_key(Arena *arena, const char *plain);

/* The option that `name` is in any letter case, or NULL. */
const char *part_option(const Part *part, const char *name);
