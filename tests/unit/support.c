#include "support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Source *test_source(Arena *arena, const char *text) {
    return source_new(arena, "test", text, strlen(text));
}

const char *test_shared_path(Arena *arena, const char *relative) {
    const char *shared = g_getenv("SHARED");
    const char *path = arena_printf(arena, "%s/%s", shared ? shared : "../shared", relative);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    printf("skipped: ../shared/%s is not there\n", relative);
    return NULL;
}

void assert_near(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.17g is not within %g of %.17g", actual, tolerance, expected);
}
