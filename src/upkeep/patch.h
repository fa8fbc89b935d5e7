/* A unified diff of two texts, which `git apply` takes. */
#pragma once

#include "base/source.h"

/* Nothing when they are the same. With `is_new`, the old side is /dev/null. Time is n log n, at the
 * price of a diff that is not always the shortest. */
void report_diff(GString *out, const Source *old, const Source *new, bool is_new);
