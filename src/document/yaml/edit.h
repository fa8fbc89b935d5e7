/* Sets one value in YAML text, and changes no other byte. */
#pragma once

#include "base/finding.h"

/* The source with `text` as the value of `key`, in the map that the top-level key `map` holds. NULL
 * after a finding, if that cannot be done safely. */
const Source *yaml_set_text(const Source *source, const char *map, const char *key,
                            const char *text, Findings *findings);
