/* The variables of templates/pr-*.md. */
#pragma once

#include "gate/judgement.h"

/* Those of the README section, and the description's own. `most_rows` is as for section_view. */
Node *pr_view(Arena *arena, const Judgement *judgement, size_t most_rows);

/* The text of templates/pr-NAME.md, without line breaks at its end. */
const char *pr_render(const char *name, const Node *view, Findings *findings);
