/* A unified diff of two texts, which `git apply` takes. */
#pragma once

#include "base/source.h"

/* With `is_new`, the old side is /dev/null. */
void patch_append(GString *out, const Source *old, const Source *new, bool is_new);
