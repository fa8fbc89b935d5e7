/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/finding.h"

/* A source over a string literal. */
Source *test_source(Arena *arena, const char *text);

/* The path of a file of the optional reference material, or NULL after saying that the test is
 * skipped. */
const char *test_shared_path(Arena *arena, const char *relative);

/* cmocka's own comparison rounds to float. */
void assert_near(double actual, double expected, double tolerance);
