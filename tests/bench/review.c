/* Times the warnings and the plot alone, on records that are already loaded and judged. */
#include "review/review.h"
#include "project/record.h"
#include "report/plot/plot.h"

#include <math.h>
#include <stdio.h>

enum { ROUNDS = 7, ROUND_MICROSECONDS = 10000, RUNS_AN_ARENA = 20 };

static void review(const Judgement *judgement, Arena *arena) {
    review_study(judgement, &(Findings){.arena = arena});
}

static void plot(const Judgement *judgement, Arena *arena) {
    report_plot(arena_string(arena), judgement);
}

/* Microseconds a run, in the best round. */
static double time_of(void (*work)(const Judgement *, Arena *), const Judgement *judgement) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        gint64 start = g_get_monotonic_time(), elapsed = 0;
        int runs = 0;
        while (elapsed < ROUND_MICROSECONDS) {
            g_autoptr(Arena) arena = arena_new();
            do {
                work(judgement, arena);
                elapsed = g_get_monotonic_time() - start;
            } while (++runs % RUNS_AN_ARENA && elapsed < ROUND_MICROSECONDS);
        }
        best = fmin(best, (double)elapsed / runs);
    }
    return best;
}

int main(int argc, char **argv) {
    printf("%-32s %12s %12s\n", "microseconds", "warnings", "plot");
    for (int i = 1; i < argc; i++) {
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        Record *record = record_load(arena, workspace_new(NULL, NULL, &findings), argv[i]);
        if (!record->study) {
            fprintf(stderr, "%s is invalid\n", argv[i]);
            return 1;
        }
        const Judgement *judgement = gate_judge(record->study, &findings);
        g_autofree char *name = g_path_get_basename(argv[i]);
        printf("%-32s %12.1f %12.1f\n", name, time_of(review, judgement), time_of(plot, judgement));
    }
    return 0;
}
