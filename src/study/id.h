/* Ids for the names that files and tables use. */
#pragma once

#include "base/arena.h"

/* The name itself if it is an id. Else its letters and digits in lower case, with a "-" for what
 * stands between them: "Batch 8" is batch-8. */
const char *id_of_name(Arena *arena, const char *name);

/* Whether the two differ at most in letter case, once both are ids. */
bool id_fits_name(Arena *arena, const char *id, const char *name);
