/* Judging two sides of a million samples must take at most 5 times as long as reading them. */
#include "base/limits.h"
#include "document/json/json.h"
#include "evidence/evidence.h"
#include "project/file.h"
#include "stats/stats.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 1000000, REPEATS = 5, MOST_RATIO = 5 };

static double seconds_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static bool write_side(const char *path, double centre, GRand *random) {
    g_autoptr(GString) text = g_string_new("{\"times\": [");
    for (int i = 0; i < COUNT; i++)
        g_string_append_printf(text, "%s%.9g", i ? ", " : "",
                               centre * pow(1 - g_rand_double(random), -0.02));
    return g_file_set_contents(path, g_string_append(text, "]}")->str, -1, NULL);
}

static bool read_side(FileValues *samples, const char *path, Findings *findings) {
    static const char pointer[] = "{\"pointer\": \"/times\"}";
    static const Metric metric = {.is_speed = true, .better = BETTER_LOWER, .ideal = NAN};
    Arena *arena = findings->arena;
    size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
    const Node *map = json_read(source_new(arena, "", pointer, strlen(pointer)), 0, findings);
    const Selector *selector = selector_new(map, &metric, findings);
    const Source *source = file_read(path, LIMIT_EVIDENCE_BYTES, "evidence", findings);
    return source &&
           evidence_read(samples, evidence_new(arena, source), selector, &samples_left, findings);
}

/* The arguments are the two files to write. */
int main(int argc, char **argv) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    if (argc != 3 || !write_side(argv[1], 1.2, random) || !write_side(argv[2], 1, random))
        return 2;
    double reading = INFINITY, sorting = INFINITY, interval = INFINITY;
    Estimate gain = {0};
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        FileValues slow, fast;
        double start = seconds_now();
        if (!read_side(&slow, argv[1], &findings) || !read_side(&fast, argv[2], &findings))
            return 2;
        double read = seconds_now();
        stats_sort(slow.values, slow.count);
        stats_sort(fast.values, fast.count);
        double sorted = seconds_now();
        gain = stats_ratio_estimate(slow.values, slow.count, fast.values, fast.count, USUAL_TAIL,
                                    NULL);
        interval = fmin(interval, seconds_now() - sorted);
        sorting = fmin(sorting, sorted - read);
        reading = fmin(reading, read - start);
    }
    double ratio = (sorting + interval) / reading;
    printf("2 x 1,000,000 samples, best of %d: read %.2f s, sort %.2f s, interval %.2f s "
           "(%.5f to %.5f); judging takes %.1f times as long as reading (target %d)\n",
           REPEATS, reading, sorting, interval, gain.low, gain.high, ratio, MOST_RATIO);
    return !(ratio <= MOST_RATIO && gain.low > 1.199 && gain.high < 1.201);
}
