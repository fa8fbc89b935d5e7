/* The parts of the section's view. Each adds its variables to `view`. */
#pragma once

#include "report/layout1/section.h"

typedef struct {
    Arena *arena;
    const Judgement *judgement;
    const Study *study;
    const CandidateResult **by_variant; /* indexed as the variants; NULL for the others */
    size_t most_rows;
} Section;

void section_put_lead(const Section *section, Node *view);
void section_put_comparisons(const Section *section, Node *view);
void section_put_recipe(const Section *section, Node *view);
void section_put_method(const Section *section, Node *view);
void section_put_results(const Section *section, Node *view);

/* Appends the time split's tables to a list. */
void section_add_split(const Section *section, Node *tables);

/* Whether the lead spells this rule out. */
bool section_leads_with(const CandidateResult *candidate, const RuleResult *rule);

/* Markdown: why it was decided so, and a list of what would change that. */
const char *section_decision(const Section *section, const CandidateResult *candidate);

/* Plain text, as sentences: where cells that are not gated disagree with the gated ones; or NULL.
 * `rule` may be made up for a metric that has none, and then has no threshold. */
const char *section_other_story(const Section *section, const RuleResult *rule);
