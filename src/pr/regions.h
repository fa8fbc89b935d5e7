/* The marked regions of an existing description: do they show a study's current results? */
#pragma once

#include "markdown/outline.h"
#include "pr/pieces.h"

/* The study's regions must stand in `body` line for line, and in plain sight. Adds one message,
 * which names the record by `path`, if not. */
void pr_check_regions(Words *errors, const Outline *body, const PrStudy *study, const char *path);

/* The description with the regions rewritten that are out of date, and no other byte changed. NULL
 * after a finding. */
const char *pr_update_regions(const Outline *body, PrStudies studies, Findings *findings);
