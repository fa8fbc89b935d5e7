/* Schemas, templates and explanations, built into the binary by ci/embed.sh. */
#pragma once

typedef struct {
    const char *path; /* from the repository's root */
    const char *text;
} Asset;

extern const Asset built_in_assets[]; /* ends with a NULL path */

/* NULL when there is no such file. */
const char *asset_text(const char *path);
