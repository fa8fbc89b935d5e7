/* What GitHub acts on in a description: @name notifies somebody, and #12 links an issue. */
#pragma once

#include "study/study.h"

/* The references that the author means: those in the record's prose and in none of its labels. */
GHashTable *references_meant(Arena *arena, const Study *study);

/* The Markdown with every other reference made code, which GitHub leaves alone. */
const char *references_quote(Arena *arena, const char *markdown, GHashTable *meant);

bool references_any(const char *text);

/* Adds a warning for each phrase of the record's prose that would close an issue, such as
 * "does not fix #12", if the description shows it. */
void references_warn_of_closing(const Study *study, const char *description, Findings *findings);
