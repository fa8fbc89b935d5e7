/* What must hold for every record, tried on seeded random ones. */
#include "support_study.h"

enum { RECORDS = 150, GPUS = 2, LOADS = 2, BUILDS = 2, FORMS = 4, SAMPLES = 7 };
enum { ROWS = GPUS * LOADS * 2 * BUILDS };

typedef struct {
    int gpu, load, build, form;
    bool candidate, dropped_time, dropped_quality;
    double time, noise[SAMPLES], quality;
} Run;

typedef struct {
    Run runs[ROWS];
} Sketch;

static Sketch draw(GRand *random) {
    Sketch sketch = {0};
    double gain = g_rand_double_range(random, 1.05, 1.3),
           loss = g_rand_double_range(random, 0, 0.01);
    for (int i = 0; i < ROWS; i++) {
        Run *run = &sketch.runs[i];
        *run = (Run){i % GPUS, i / GPUS % LOADS, i / (GPUS * LOADS) % BUILDS,
                     g_rand_int_range(random, 0, FORMS), .candidate = i >= ROWS / 2};
        run->time =
            (run->candidate ? 1 : gain) * g_rand_double_range(random, 0.99, 1.01) * (run->load + 1);
        run->quality = 0.9 - (run->candidate ? loss : 0) - g_rand_double_range(random, 0, 0.003);
        for (int sample = 0; sample < SAMPLES; sample++)
            run->noise[sample] = g_rand_double_range(random, 0.99, 1.01);
    }
    return sketch;
}

static void append_time(GString *out, const Run *run, double scale, const char *unit) {
    double time = run->time * scale;
    if (run->form == 0)
        g_string_append_printf(out, "%.17g %s", time, unit);
    else if (run->form == 1)
        g_string_append_printf(out, "%.17g..%.17g %s", time * 0.99, time * 1.01, unit);
    else if (run->form == 2)
        g_string_append_printf(out, "%.17g %s +- 1%%", time, unit);
    for (int i = 0; run->form == 3 && i < SAMPLES; i++)
        g_string_append_printf(out, "%s%.17g %s%s", i ? ", " : "[", time * run->noise[i], unit,
                               i == SAMPLES - 1 ? "]" : "");
}

/* With `random`, each time is written in a unit of its own. */
static Verdict verdict_of(const Sketch *sketch, GRand *random) {
    static const struct {
        double scale;
        const char *name;
    } units[] = {{1, "ms"}, {1e3, "us"}, {1e3, "µs"}, {1e6, "ns"}, {1e-3, "s"}, {1 / 60e3, "min"}};
    g_autoptr(Arena) arena = arena_new();
    GString *speed = arena_string(arena), *quality = arena_string(arena);
    for (const Run *run = sketch->runs; run < sketch->runs + ROWS; run++) {
        const char *keys =
            arena_printf(arena, "{variant: %s, hardware: g%d, workload: w%d, build: %d",
                         run->candidate ? "new" : "base", run->gpu, run->load, run->build);
        int unit = random ? g_rand_int_range(random, 0, G_N_ELEMENTS(units)) : 0;
        if (!run->dropped_time) {
            g_string_append_printf(speed, "%s, t: ", keys);
            append_time(speed, run, units[unit].scale, units[unit].name);
            g_string_append(speed, "},\n ");
        }
        if (!run->dropped_quality)
            g_string_append_printf(quality, "%s, q: %.17g},\n ", keys, run->quality);
    }
    Findings findings = {.arena = arena};
    const Judgement *judgement =
        judge_example(&(Example){.speed = speed->str,
                                 .quality = quality->str,
                                 .rules = "{speedup: t}, {quality: q}, {determinism: q}",
                                 .hardware = "g0: {device: G0}, g1: {device: G1}",
                                 .workloads = "w0: {}, w1: {}",
                                 .waive = ""},
                      &findings);
    assert_non_null(judgement);
    return judgement->verdict;
}

typedef void (*Property)(Sketch sketch, Verdict verdict, GRand *random);

/* Also makes sure that the records are not all of one verdict. */
static void for_all_records(guint32 seed, Property property) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int seen[VERDICT_INCONCLUSIVE + 1] = {0};
    for (int i = 0; i < RECORDS; i++) {
        Sketch sketch = draw(random);
        Verdict verdict = verdict_of(&sketch, NULL);
        seen[verdict]++;
        property(sketch, verdict, random);
    }
    for (Verdict verdict = VERDICT_SHIP; verdict <= VERDICT_INCONCLUSIVE; verdict++)
        assert_true(seen[verdict] >= RECORDS / 20);
}

static void keeps_verdict_when_shuffled(Sketch sketch, Verdict verdict, GRand *random) {
    for (int i = ROWS - 1; i > 0; i--) {
        int other = g_rand_int_range(random, 0, i + 1);
        Run moved = sketch.runs[i];
        sketch.runs[i] = sketch.runs[other];
        sketch.runs[other] = moved;
    }
    assert_int_equal(verdict_of(&sketch, NULL), verdict);
}

static void keeps_verdict_in_other_units(Sketch sketch, Verdict verdict, GRand *random) {
    assert_int_equal(verdict_of(&sketch, random), verdict);
}

static void gains_nothing_by_being_slower(Sketch sketch, Verdict verdict, GRand *random) {
    static const int ranks[] = {
        [VERDICT_NO_SHIP] = 0, [VERDICT_INCONCLUSIVE] = 1, [VERDICT_SHIP] = 2};
    for (Run *run = sketch.runs; run < sketch.runs + ROWS; run++)
        if (run->candidate && g_rand_boolean(random))
            run->time *= g_rand_double_range(random, 1, 1.1);
    assert_true(ranks[verdict_of(&sketch, NULL)] <= ranks[verdict]);
}

/* Drops one side of one cell, or both sides of a whole GPU or workload. */
static void never_ships_without_a_cell(Sketch sketch, Verdict verdict, GRand *random) {
    (void)verdict;
    int kind = g_rand_int_range(random, 0, 3), gpu = g_rand_int_range(random, 0, GPUS);
    int load = g_rand_int_range(random, 0, LOADS);
    bool side = g_rand_boolean(random), of_time = g_rand_boolean(random);
    for (Run *run = sketch.runs; run < sketch.runs + ROWS; run++) {
        bool hit = kind == 0   ? run->gpu == gpu && run->load == load && run->candidate == side
                   : kind == 1 ? run->gpu == gpu
                               : run->load == load;
        run->dropped_time = hit && (of_time || kind == 2);
        run->dropped_quality = hit && (!of_time || kind == 2);
    }
    assert_int_not_equal(verdict_of(&sketch, NULL), VERDICT_SHIP);
}

static void row_order_changes_no_verdict(void **state) {
    (void)state;
    for_all_records(1, keeps_verdict_when_shuffled);
}

static void choice_of_unit_changes_no_verdict(void **state) {
    (void)state;
    for_all_records(2, keeps_verdict_in_other_units);
}

static void a_slower_candidate_never_gains_a_verdict(void **state) {
    (void)state;
    for_all_records(3, gains_nothing_by_being_slower);
}

static void a_record_that_lacks_a_gated_cell_never_ships(void **state) {
    (void)state;
    for_all_records(4, never_ships_without_a_cell);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(row_order_changes_no_verdict),
        cmocka_unit_test(choice_of_unit_changes_no_verdict),
        cmocka_unit_test(a_slower_candidate_never_gains_a_verdict),
        cmocka_unit_test(a_record_that_lacks_a_gated_cell_never_ships),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
