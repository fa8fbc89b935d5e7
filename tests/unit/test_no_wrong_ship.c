/* Nothing that makes a record worse, or says less, earns a ship. Tried on seeded random records
 * that hold every form of value, under every coverage. */
#include "support_study.h"

enum { RECORDS = 1500, GPUS = 2, LOADS = 2, BUILDS = 2, FORMS = 8, SAMPLES = 7 };
enum { TIME, SCORE, METRICS };
enum { ROWS = METRICS * GPUS * LOADS * 2 * BUILDS };

typedef struct {
    int metric, gpu, load, build, form;
    bool candidate, dropped, untied, set_aside;
    double value, noise[SAMPLES];
} Run;

typedef struct {
    Run runs[ROWS];
    const char *rules, *policy;
} Sketch;

static const char *pick(GRand *random, const char *const *choices, int count) {
    return choices[g_rand_int_range(random, 0, count)];
}

static Sketch draw(GRand *random) {
    static const char *const rules[] = {
        "{speedup: t}, {quality: q}, {determinism: q}", "{speedup: t, cells: any}, {quality: q}",
        "{speedup: t}, {quality: q, cells: mean}, {determinism: q}",
        "{speedup: t}, {quality: q, limit: 0.89}", "{speedup: t}, {determinism: q}"};
    static const char *const policies[] = {
        "coverage: {determinism: optional}", "coverage: {quality: one, determinism: optional}",
        "coverage: {quality: one}", "coverage: {determinism: every}",
        "metrics: {Q: {limit: 0.885}}"};
    Sketch sketch = {.rules = pick(random, rules, G_N_ELEMENTS(rules)),
                     .policy = pick(random, policies, G_N_ELEMENTS(policies))};
    for (int i = 0; i < ROWS; i++) {
        Run *run = &sketch.runs[i];
        *run = (Run){i % METRICS,
                     i / 2 % GPUS,
                     i / 4 % LOADS,
                     i / 8 % BUILDS,
                     g_rand_int_range(random, 0, 4) ? 0 : g_rand_int_range(random, 0, FORMS),
                     .candidate = i >= ROWS / 2,
                     .dropped = g_rand_int_range(random, 0, 25) == 0};
        double loss =
            g_rand_int_range(random, 0, 20) ? g_rand_double_range(random, 0, 0.004) : 0.03;
        run->value = run->metric == TIME ? (run->candidate ? 1 + 10 * loss : 1.25)
                                         : 0.9 - run->candidate * loss;
        for (int sample = 0; sample < SAMPLES; sample++)
            run->noise[sample] = g_rand_double_range(random, 0.998, 1.002);
    }
    return sketch;
}

static void append_value(GString *out, const Run *run) {
    double value = run->value;
    if (run->form == 1)
        g_string_append_printf(out, "%.9f..%.9f", value * 0.998, value * 1.002);
    else if (run->form == 2)
        g_string_append_printf(out, "%.9f +- 0.2%%", value);
    else if (run->form == 3 || run->form == 4)
        g_string_append_printf(out, "'%c%.9f'", run->form == 3 ? '<' : '>', value);
    else if (run->form == 5 && run->metric == SCORE)
        g_string_append_printf(out, "%d/10000", (int)(value * 10000));
    else if (run->form != 6)
        g_string_append_printf(out, "%.9f", value);
    for (int i = 0; run->form == 6 && i < SAMPLES; i++)
        g_string_append_printf(out, "%s%.9f%s", i ? ", " : "[", value * run->noise[i],
                               i == SAMPLES - 1 ? "]" : "");
}

typedef struct {
    bool ships, builds_disagree, has_finding;
} Answer;

static Answer answer_of(const Sketch *sketch) {
    g_autoptr(Arena) arena = arena_new();
    GString *tables[METRICS] = {arena_string(arena), arena_string(arena)};
    for (const Run *run = sketch->runs; run < sketch->runs + ROWS; run++) {
        if (run->dropped)
            continue;
        g_string_append_printf(tables[run->metric],
                               "{variant: %s, hardware: %s, workload: w%d, build: %d, %s%s: ",
                               run->candidate ? "new" : "base",
                               run->untied ? "null"
                               : run->gpu  ? "g1"
                                           : "g0",
                               run->load, run->build, run->set_aside ? "software: old, " : "",
                               run->metric == TIME ? "t" : "q");
        append_value(tables[run->metric], run);
        g_string_append(tables[run->metric], "},\n ");
    }
    Findings findings = {.arena = arena};
    const Judgement *judgement =
        judge_example(&(Example){tables[TIME]->str, tables[SCORE]->str, sketch->rules,
                                 "g0: {device: G0}, g1: {device: G1}", "w0: {}, w1: {}",
                                 .policy = sketch->policy},
                      &findings);
    assert_non_null(judgement);
    Answer answer = {.ships = judgement->verdict == VERDICT_SHIP,
                     .has_finding = *describe_codes(&findings)};
    EACH (rule, judgement->candidates.items->rules)
        answer.builds_disagree |= rule->rule->type->across_builds && rule->result == RESULT_FAIL;
    return answer;
}

/* Changes one row, and says whether a ship would be excusable. */
typedef bool (*Change)(Run *run, Answer before, GRand *random);

static void for_all_records(guint32 seed, Change change, bool finding_excuses) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int ships = 0;
    for (int i = 0; i < RECORDS; i++) {
        Sketch sketch = draw(random);
        Answer before = answer_of(&sketch);
        ships += before.ships;
        if (before.ships)
            continue;
        bool excused = change(&sketch.runs[g_rand_int_range(random, 0, ROWS)], before, random);
        Answer after = answer_of(&sketch);
        if (after.ships && !excused && !(finding_excuses && after.has_finding))
            fail_msg("record %d ships: %s under %s", i, sketch.rules, sketch.policy);
    }
    assert_in_range(ships, RECORDS / 10, RECORDS * 9 / 10);
}

static bool make_worse(Run *run, Answer before, GRand *random) {
    double step = g_rand_double_range(random, 0, 0.02);
    run += run->candidate ? 0 : ROWS / 2;
    run->value += run->metric == TIME ? 10 * step : -step;
    return before.builds_disagree;
}

static bool set_aside(Run *run, Answer before, GRand *random) {
    (void)before, (void)random;
    run->set_aside = true;
    return false;
}

static bool untie(Run *run, Answer before, GRand *random) {
    (void)before, (void)random;
    run->untied = true;
    return false;
}

static void a_worse_value_earns_no_ship(void **state) {
    (void)state;
    for_all_records(1, make_worse, false);
}

static void setting_a_value_aside_earns_no_ship(void **state) {
    (void)state;
    for_all_records(2, set_aside, false);
}

static void leaving_out_hardware_earns_no_silent_ship(void **state) {
    (void)state;
    for_all_records(3, untie, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worse_value_earns_no_ship),
        cmocka_unit_test(setting_a_value_aside_earns_no_ship),
        cmocka_unit_test(leaving_out_hardware_earns_no_silent_ship),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
