/* The three rules, cell by cell. Every expected figure was worked out from docs/rules.md. */
#include "support_study.h"

#include "gate/private.h"

#include <math.h>
#include <string.h>

#define BASE(pairs) "{variant: base, " pairs "},"
#define NEW(pairs) "{variant: new, " pairs "},"
#define OK(pairs) "{variant: ok, " pairs "},"
#define TWO_GPUS "g0: {device: G0}, g1: {device: G1}"
#define OVER_OK "base: {role: baseline}, new: {role: candidate, against: ok}, ok: {role: reference}"

typedef struct {
    Example example;
    const char *verdict, *cells;
} Case;

/* The verdict, or the code of the doubt that stands in the way of a ship. */
static const char *describe_verdict(const Judgement *judgement) {
    const Remark *open = candidate_remark(judgement->candidates.items, EFFECT_OPEN);
    return open && open->key ? code_name(open->code) : verdict_name(judgement->verdict);
}

static void run_cases(const Case *cases, size_t count) {
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        const Judgement *judgement = judge_example(&cases[i].example, &findings);
        const char *found = judgement ? arena_printf(arena, "%s: %s", describe_verdict(judgement),
                                                     describe_cells(arena, judgement))
                                      : findings.items[0].message;
        const char *wanted = arena_printf(arena, "%s: %s", cases[i].verdict, cases[i].cells);
        if (strcmp(found, wanted) != 0)
            print_error("case %zu: \"%s\", not \"%s\"\n", i, found, wanted);
        wrong += strcmp(found, wanted) != 0;
    }
    assert_int_equal(wrong, 0);
}

#define SPEEDUP(rows, ...)                                                                         \
    { .speed = rows, .rules = "{speedup: t}", __VA_ARGS__ }

static void speedup_on_single_numbers(void **state) {
    (void)state;
    const Case cases[] = {
        {SPEEDUP(BASE("t: 990 us") NEW("t: 1.1 ms"), ), "no-ship", "fail 0.9 vs 1.1"},
        {SPEEDUP(BASE("t: 3.3") NEW("t: 3.0"), ), "thin-margin", "pass 1.1 vs 1.1"},
        {SPEEDUP(BASE("t: 1.0996") NEW("t: 1"), ), "no-ship", "fail 1.0996 vs 1.1"},
        {SPEEDUP(BASE("t: 1.09999999") NEW("t: 1"), ), "no-ship", "fail 1.1 vs 1.1"},
        {SPEEDUP(BASE("t: 2") NEW("t: <1"), ), "ship", "pass 2 vs 1.1"},
        {SPEEDUP(BASE("t: 2") NEW("t: nan"), ), "no-ship", "non-finite"},
        {SPEEDUP(BASE("t: .inf") NEW("t: 1"), ), "inconclusive", "nothing-to-compare"},
        {SPEEDUP(BASE("t: 2") NEW("t: '-'"), ), "inconclusive", "not-measured"},
        {{.speed = BASE("t: 2, rate: 100") NEW("t: 1, rate: 80"),
          .rules = "{speedup: t}, {speedup: rate}"},
         "no-ship",
         "fail 0.8 vs 1.1"},
        {{.speed = BASE("t: 1") NEW("t: 1.04"), .rules = "{speedup: t, min: 0.95x}"},
         "relaxed",
         "pass 0.961538 vs 0.95"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

static void speedup_on_intervals(void **state) {
    (void)state;
    const Case cases[] = {
        {SPEEDUP(BASE("t: [10, 12, 14]") NEW("t: [9, 11, 13]"), ), "inconclusive",
         "straddles-bound 1.09091 [0.769231 1.55556] vs 1.1"},
        {SPEEDUP(BASE("t: [6, 6, 6]") NEW("t: [5]"), ), "ship", "pass 1.2 vs 1.1"},
        {SPEEDUP(BASE("t: 11..13") NEW("t: 8..10"), ), "ship", "pass 1.33333 [1.1 1.625] vs 1.1"},
        {SPEEDUP(BASE("t: 10..11") NEW("t: 10"), ), "inconclusive",
         "straddles-bound 1.05 [1 1.1] vs 1.1"},
        {SPEEDUP(BASE("t: 10 +- 5%") NEW("t: 10"), ), "no-ship", "fail 1 [0.95 1.05] vs 1.1"},
        {SPEEDUP(BASE("t: 12") NEW("t: [8, 10, 12]"), ), "inconclusive",
         "straddles-bound 1.2 [1 1.5] vs 1.1"},
        {SPEEDUP(BASE("t: [8, 12, 16]") NEW("t: 4"), ), "ship", "pass 3 [2 4] vs 1.1"},
        /* Six and six: the fourth of the 36 ratios from each end, not the extremes. */
        {SPEEDUP(BASE("t: [20, 21, 22, 23, 24, 25]") NEW("t: [10, 10, 10, 10, 20, 20]"), ),
         "inconclusive", "straddles-bound 2.25 [1.05 2.5] vs 1.1"},
        {SPEEDUP(BASE("t: 2") NEW("t: [1, inf, 1]"), ), "no-ship", "non-finite"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

static void speedup_pairs_rows_within_a_job(void **state) {
    (void)state;
    const Case cases[] = {
        {SPEEDUP(BASE("job: 1, t: 2") NEW("job: 2, t: 1"), ), "inconclusive", "nothing-to-compare"},
        {SPEEDUP(BASE("t: 2") NEW("t: 1") NEW("job: 2, t: 1"), ), "inconclusive",
         "nothing-to-compare 2 vs 1.1"},
        {SPEEDUP(BASE("t: 1") NEW("t: 1") NEW("job: 2, t: 1"), ), "no-ship", "fail 1 vs 1.1"},
        {SPEEDUP(BASE("t: 2") NEW("t: 1") BASE("job: 2, t: 6") NEW("job: 2, t: 2"), ), "ship",
         "pass 2.5 [2 3] vs 1.1"},
        {SPEEDUP(BASE("t: 12") NEW("build: 1, t: 6") NEW("build: 2, t: 12")
                     NEW("build: 3, t: 4"), ),
         "inconclusive", "straddles-bound 2 [1 3] vs 1.1"},
        {SPEEDUP(BASE("t: 2") BASE("build: 2, t: nan") NEW("t: 1"), ), "broken-baseline",
         "pass 2 vs 1.1"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

static void speedup_from_written_gains(void **state) {
    (void)state;
    const Case cases[] = {
        {SPEEDUP(NEW("t: 1.2×"), ), "ship", "pass 1.2 vs 1.1"},
        {SPEEDUP(NEW("t: 1.04..1.07X"), ), "no-ship", "fail 1.055 [1.04 1.07] vs 1.1"},
        {SPEEDUP(BASE("t: 1x") NEW("t: 0.5"), ), "inconclusive", "nothing-to-compare"},
        {SPEEDUP(BASE("t: 2") NEW("t: 1.5x over ok"), ), "inconclusive", "nothing-to-compare"},
        {SPEEDUP(NEW("t: 1.2x over ok"), .variants = OVER_OK), "ship", "pass 1.2 vs 1.1"},
        {SPEEDUP(NEW("t: 1.5x over base") OK("t: 1.5x"), .variants = OVER_OK), "no-ship",
         "fail 1 vs 1.1"},
        {SPEEDUP(BASE("t: 6") NEW("t: 2") OK("t: 2x"), .variants = OVER_OK), "ship",
         "pass 1.5 vs 1.1"},
        {SPEEDUP(BASE("t: 6") NEW("t: 2x over base") OK("t: 2"), .variants = OVER_OK), "no-ship",
         "fail 0.666667 vs 1.1"},
        {SPEEDUP(NEW("t: 2") OK("t: 2x"), .variants = OVER_OK), "inconclusive",
         "nothing-to-compare"},
        {SPEEDUP(BASE("t: 6") NEW("t: 2x over base") OK("t: nan"), .variants = OVER_OK),
         "inconclusive", "nothing-to-compare"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

#define ON_G0 BASE("hardware: g0, t: 2") NEW("hardware: g0, t: 1")
#define SLOW_ON_G1 BASE("hardware: g1, t: 1") NEW("hardware: g1, t: 1")
#define LOADS "w0: {}, w1: {}"
#define ON_W0 BASE("workload: w0, t: 2") NEW("workload: w0, t: 1")

static void nothing_passes_by_being_left_out(void **state) {
    (void)state;
    const Case cases[] = {
        {SPEEDUP(ON_G0, .hardware = TWO_GPUS), "inconclusive", "pass 2 vs 1.1; not-measured"},
        {SPEEDUP(SLOW_ON_G1, .hardware = TWO_GPUS), "no-ship", "not-measured; fail 1 vs 1.1"},
        {SPEEDUP(BASE("t: 2") NEW("t: 1"), .hardware = TWO_GPUS), "ship", "pass 2 vs 1.1"},
        {SPEEDUP(ON_G0 ON_W0, .hardware = TWO_GPUS, .workloads = "w0: {gate: no}"), "inconclusive",
         "pass 2 vs 1.1; not-measured; pass 2 vs 1.1"},
        {SPEEDUP(ON_G0 SLOW_ON_G1, .hardware = "g0: {device: G0}, g1: {device: G1, gate: off}"),
         "hidden-failure", "pass 2 vs 1.1; fail 1 vs 1.1"},
        {SPEEDUP(ON_G0, .hardware = "g0: {device: G0, gate: false}"), "inconclusive",
         "pass 2 vs 1.1"},
        {SPEEDUP(ON_W0 BASE("workload: w1, t: 9"), .workloads = LOADS), "inconclusive",
         "pass 2 vs 1.1; not-measured"},
        {SPEEDUP(ON_W0 OK("workload: w1, t: 9"), .workloads = LOADS), "inconclusive",
         "pass 2 vs 1.1"},
        {SPEEDUP(ON_W0 BASE("workload: w1, t: 9") BASE("t: 3") NEW("t: 1"), .workloads = LOADS,
                 .variants = "base: {role: baseline}, new: {role: candidate, workloads: [w0]}"),
         "ship", "pass 2 vs 1.1; pass 3 vs 1.1"},
        {{.speed = ON_G0 SLOW_ON_G1 BASE("t: 1") NEW("t: 1"),
          .hardware = TWO_GPUS,
          .rules = "{speedup: t, hardware: [g0]}"},
         "hidden-failure",
         "pass 2 vs 1.1"},
        {{.speed = ON_W0 BASE("t: 1") NEW("t: 1"),
          .workloads = LOADS,
          .rules = "{speedup: t, workloads: [w0]}"},
         "ship",
         "pass 2 vs 1.1"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

#define ANY_CELL(rows)                                                                             \
    { .speed = (rows), .hardware = TWO_GPUS, .rules = "{speedup: t, cells: any}" }

static void one_cell_can_be_enough(void **state) {
    (void)state;
    const Case cases[] = {
        {ANY_CELL(ON_G0 SLOW_ON_G1), "hidden-failure", "pass 2 vs 1.1; fail 1 vs 1.1"},
        {ANY_CELL(SLOW_ON_G1), "inconclusive", "not-measured; fail 1 vs 1.1"},
        {ANY_CELL(SLOW_ON_G1 NEW("hardware: g0, t: 1x")), "no-ship",
         "fail 1 vs 1.1; fail 1 vs 1.1"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

#define QUALITY(rows, rule)                                                                        \
    { .quality = (rows), .rules = "{quality: " rule "}" }

static void quality_against_the_floor(void **state) {
    (void)state;
    const Case cases[] = {
        {QUALITY(BASE("q: 1.000") NEW("q: 0.99"), "q"), "ship", "pass 0.99 vs 0.99"},
        {QUALITY(BASE("q: 1.000") NEW("q: 0.9899"), "q"), "no-ship", "fail 0.9899 vs 0.99"},
        {QUALITY(BASE("q: 1") BASE("build: 2, q: 0.9") OK("q: 0.8") NEW("q: 0.75"),
                 "q, tolerance: 0.05"),
         "relaxed", "pass 0.75 vs 0.75"},
        {QUALITY(BASE("err: 2") OK("err: 1") NEW("err: 2.1"), "err, tolerance: 10%"), "relaxed",
         "pass 2.1 vs 2.2"},
        {QUALITY(BASE("db: −10") NEW("db: -10.5"), "db, tolerance: 10%"), "relaxed",
         "pass -10.5 vs -11"},
        {QUALITY(BASE("q: 0.9") NEW("q: 0.79"), "q, tolerance: 2x"), "no-ship", "fail 0.79 vs 0.8"},
        {QUALITY(BASE("err: 0.1") NEW("err: 0.2"), "err, tolerance: 2x"), "relaxed",
         "pass 0.2 vs 0.2"},
        {QUALITY(BASE("err: 0") NEW("err: 0"), "err, tolerance: 2x"), "ship", "pass 0 vs 0"},
        {QUALITY(BASE("err: 0") NEW("err: 0"), "err, tolerance: 1%"), "ship", "pass 0 vs 0"},
        {QUALITY(BASE("err: 0") NEW("err: 1e-30"), "err"), "no-ship", "fail 1e-30 vs 0"},
        /* The rounding that is allowed grows with the floor, also where the bound is near zero. */
        {QUALITY(BASE("db: 0.3") NEW("db: -1e-12"), "db, tolerance: 0.3"), "relaxed",
         "pass -1e-12 vs 0"},
        {QUALITY(BASE("db: 0.3") NEW("db: -1e-8"), "db, tolerance: 0.3"), "no-ship",
         "fail -1e-08 vs 0"},
        {QUALITY(BASE("q: 0.5") NEW("q: 0.5"), "q, tolerance: -1%"), "no-ship",
         "fail 0.5 vs 0.505"},
        {QUALITY(BASE("q: 0.8..1") NEW("q: 0.8..0.9"), "q"), "wide-floor", "pass 0.8 vs 0.792"},
        {QUALITY(BASE("err: 1") NEW("err: 0.5..1.5"), "err"), "no-ship", "fail 1.5 vs 1.01"},
        {QUALITY(BASE("q: 0.9") NEW("q: 0.9 +- 0.05"), "q"), "inconclusive",
         "straddles-bound 0.9 [0.85 0.95] vs 0.891"},
        {QUALITY(BASE("q: 0.9") NEW("q: 0.9 +- 0.05") NEW("build: 2, q: 0.5"), "q"), "no-ship",
         "fail 0.5 [0.5 0.95] vs 0.891"},
        {QUALITY(BASE("q: 0.9") NEW("q: 0.5") NEW("build: 2, q: 0.9"), "q"), "no-ship",
         "fail 0.5 [0.5 0.9] vs 0.891"},
        {QUALITY(BASE("err: 1") NEW("err: 1") NEW("build: 2, err: 0.5"), "err"), "ship",
         "pass 1 [0.5 1] vs 1.01"},
        {QUALITY(BASE("q: nan") NEW("q: 0.9"), "q"), "inconclusive", "nothing-to-compare 0.9"},
        {QUALITY(BASE("q: nan") OK("q: 0.9") NEW("q: 0.9"), "q"), "broken-baseline",
         "pass 0.9 vs 0.891"},
        {QUALITY(BASE("q: 0.9") NEW("q: 0.1") NEW("build: 2, q: nan"), "q"), "no-ship",
         "non-finite"},
        {QUALITY(BASE("q: 0.9"), "q"), "inconclusive", "not-measured"},
        {{.quality = BASE("q: 0.9") OK("q: 0.1") NEW("q: 0.5"),
          .rules = "{quality: q}",
          .variants = "base: {role: baseline}, new: {role: candidate}, ok: {role: reference}"},
         "no-ship",
         "fail 0.5 vs 0.891"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

static void quality_against_a_limit(void **state) {
    (void)state;
    const Case cases[] = {
        {QUALITY(NEW("err: 0"), "err, limit: 0"), "ship", "pass 0 vs 0"},
        {QUALITY(BASE("err: 1e12") NEW("err: 1"), "err, limit: 0"), "no-ship", "fail 1 vs 0"},
        {QUALITY(NEW("err: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]"), "err, limit: 0"), "no-ship",
         "fail 0 vs 0"},
        {QUALITY(NEW("q: [pass, Fail, pass]"), "q, limit: pass"), "no-ship", "fail 1 [0 1] vs 1"},
        {QUALITY(NEW("q: PASS"), "q, limit: pass"), "ship", "pass 1 vs 1"},
        {QUALITY(NEW("db: 20 +- 2"), "db, limit: 19"), "inconclusive",
         "straddles-bound 20 [18 22] vs 19"},
        {QUALITY(NEW("db: 20"), "db, limit: 19, tolerance: 1"), "inconclusive",
         "nothing-to-compare 20 vs 19"},
        {QUALITY(NEW("db: 18"), "db, limit: 19, tolerance: 1"), "no-ship", "fail 18 vs 19"},
        {QUALITY(BASE("db: 30") NEW("db: 20"), "db, limit: 19, tolerance: 1"), "no-ship",
         "fail 20 vs 29"},
        {QUALITY(BASE("err: 3") NEW("err: 2"), "err, limit: 1, tolerance: 1"), "no-ship",
         "fail 2 vs 1"},
        {QUALITY(BASE("db: 30") NEW("db: 20"), "db, limit: 19"), "loose-limit", "pass 20 vs 19"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

#define BUILDS(metric, first, second)                                                              \
    NEW("build: 1, " metric ": " first) NEW("build: 2, " metric ": " second)
#define DETERMINISM(rows, rule)                                                                    \
    { .quality = (rows), .rules = "{determinism: " rule "}" }
#define AFTER(first_rule, rows, metric)                                                            \
    { .quality = (rows), .rules = first_rule ", {determinism: " metric "}" }

static void determinism_counts_builds(void **state) {
    (void)state;
    const Case cases[] = {
        {DETERMINISM(NEW("q: 0.5"), "q"), "inconclusive", ""},
        {DETERMINISM(BASE("q: 0.5"), "q"), "inconclusive", ""},
        {DETERMINISM(NEW("job: 1, q: 0.5") NEW("job: 2, q: 0.9"), "q"), "inconclusive", ""},
        {DETERMINISM(NEW("q: 0.5") NEW("build: 2, q: 0.5"), "q"), "ship", "pass 0 vs 0.005"},
        {DETERMINISM(BUILDS("q", "0.5", "0.5"), "q, builds: 3"), "inconclusive", ""},
        {DETERMINISM(BUILDS("q", "0.5", "0.9"), "q, builds: 3"), "no-ship", "fail 0.4 vs 0.009"},
        {DETERMINISM(NEW("builds: 5, q: 0.50..0.52"), "q, builds: 5"), "no-ship",
         "fail 0.02 vs 0.0051"},
        {DETERMINISM(BUILDS("q", "0.4..0.6", "0.5"), "q"), "ship", "pass 0 vs 0.005"},
        {DETERMINISM(NEW("builds: 2, q: 0.5 +- 0.1"), "q"), "ship", "pass 0 vs 0.005"},
        {DETERMINISM(NEW("q: nan"), "q"), "no-ship", "non-finite"},
        {DETERMINISM(BUILDS("digest", "0123456", "0123456"), "digest"), "ship", "pass"},
        {DETERMINISM(BUILDS("digest", "0123456", "123456"), "digest"), "no-ship", "fail"},
        {DETERMINISM(NEW("digest: abc"), "digest"), "inconclusive", ""},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

static void determinism_finds_its_allowance(void **state) {
    (void)state;
    const Case cases[] = {
        {DETERMINISM(BUILDS("q", "0.5", "0.6"), "q, tolerance: 0.1"), "relaxed", "pass 0.1 vs 0.1"},
        {DETERMINISM(BUILDS("err", "1", "2"), "err"), "no-ship", "fail 1 vs 0.01"},
        {DETERMINISM(BASE("q: 0.8") BUILDS("q", "0.8", "0.9"), "q"), "no-ship",
         "fail 0.1 vs 0.008"},
        {DETERMINISM(BASE("q: 0.6") BASE("build: 2, q: 0.8") BUILDS("q", "0.8", "0.9"), "q"),
         "ship", "pass 0.1 vs 0.2"},
        {AFTER("{quality: q, tolerance: 0.2}, {quality: q, tolerance: 0.15}",
               BASE("q: 0.8") BUILDS("q", "0.8", "0.9"), "q"),
         "relaxed", "pass 0.1 vs 0.15"},
        {AFTER("{quality: q, tolerance: 0.2}", BASE("q: 0.8") BUILDS("q", "0.8", "0.9"),
               "q, tolerance: 0.01"),
         "no-ship", "fail 0.1 vs 0.01"},
        {AFTER("{quality: err, limit: 5}", BUILDS("err", "1", "2"), "err"), "ship", "pass 1 vs 4"},
        {AFTER("{quality: q, tolerance: -0.1}", BASE("q: 0.5") BUILDS("q", "0.9", "0.9"), "q"),
         "ship", "pass 0 vs 0"},
        {AFTER("{quality: db, limit: 0}", NEW("build: 3, db: 5") BUILDS("q", "0.5", "0.9"), "q"),
         "no-ship", "fail 0.4 vs 0.009"},
        {{.quality = BUILDS("q", "0.5", "0.9"),
          .workloads = "w0: {gate: false}",
          .rules = "{quality: q, limit: 0, workloads: [w0]}, {determinism: q}"},
         "no-ship",
         "fail 0.4 vs 0.009"},
        {{.quality = BUILDS("q", "0.5", "0.9"),
          .rules = "{determinism: q}",
          .policy = "thresholds: {tolerance: 0.3}, metrics: {q: {tolerance: 0.5}}"},
         "no-ship",
         "fail 0.4 vs 0.3"},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

static void thresholds_come_from_the_policy(void **state) {
    (void)state;
    const char *policy = "thresholds: {min: 1.5x, tolerance: 0.1, builds: 3}, "
                         "metrics: {rate: {min: 3x}, err: {tolerance: 2x}, db: {limit: 5}}";
    const Case cases[] = {
        {SPEEDUP(NEW("t: 1.2x"), .policy = policy), "no-ship", "fail 1.2 vs 1.5"},
        {{.speed = NEW("rate: 2x"), .rules = "{speedup: rate}", .policy = policy},
         "no-ship",
         "fail 2 vs 3"},
        {{.quality = BASE("q: 0.9") NEW("q: 0.8"), .rules = "{quality: q}", .policy = policy},
         "ship",
         "pass 0.8 vs 0.8"},
        {{.quality = BASE("q: 0.9") NEW("q: 0.6"),
          .rules = "{quality: q, limit: 0.5}",
          .policy = policy},
         "loose-limit",
         "pass 0.6 vs 0.5"},
        {{.quality = BASE("err: 1") NEW("err: 3"),
          .rules = "{quality: err, limit: 9}",
          .policy = policy},
         "no-ship",
         "fail 3 vs 2"},
        {{.quality = NEW("db: 6"), .rules = "{quality: db}", .policy = policy},
         "ship",
         "pass 6 vs 5"},
        {{.quality = BUILDS("q", "0.5", "0.5"), .rules = "{determinism: q}", .policy = policy},
         "inconclusive",
         ""},
    };
    run_cases(cases, G_N_ELEMENTS(cases));
}

static const RuleResult *first_rule(Findings *findings, Example example) {
    return judge_example(&example, findings)->candidates.items->rules.items;
}

static void a_rule_names_what_decided_it(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    const RuleResult *rule =
        first_rule(&findings, (Example)SPEEDUP(BASE("t: 12") NEW("build: 1, t: 6") NEW(
                                                   "build: 2, t: 12") NEW("build: 3, t: <4"), ));
    assert_string_equal(rule->deciding->own->row->build, "2");
    assert_true(rule->deciding->single_numbers);
    rule = first_rule(&findings, (Example)SPEEDUP(BASE("t: 11..12") NEW("t: 6"), ));
    assert_false(rule->deciding->single_numbers);
    rule = first_rule(&findings, (Example)SPEEDUP(ON_G0, .hardware = TWO_GPUS));
    assert_string_equal(rule->deciding->cell.hardware->name.id, "g1");
    assert_near(rule->deciding->bound, 1.1, 0);
}

static void rounding_is_relative_to_the_larger_figure(void **state) {
    (void)state;
    assert_true(meets_bound(1e9 - 1, 1e9, BETTER_HIGHER, NAN));
    assert_false(meets_bound(1e9 - 2, 1e9, BETTER_HIGHER, NAN));
    assert_true(meets_bound(1e9 + 1, 1e9, BETTER_LOWER, NAN));
    assert_false(is_worse(1, 1, BETTER_HIGHER));
    assert_false(is_worse(1, 1, BETTER_LOWER));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speedup_on_single_numbers),
        cmocka_unit_test(speedup_on_intervals),
        cmocka_unit_test(speedup_pairs_rows_within_a_job),
        cmocka_unit_test(speedup_from_written_gains),
        cmocka_unit_test(nothing_passes_by_being_left_out),
        cmocka_unit_test(one_cell_can_be_enough),
        cmocka_unit_test(quality_against_the_floor),
        cmocka_unit_test(quality_against_a_limit),
        cmocka_unit_test(determinism_counts_builds),
        cmocka_unit_test(determinism_finds_its_allowance),
        cmocka_unit_test(thresholds_come_from_the_policy),
        cmocka_unit_test(a_rule_names_what_decided_it),
        cmocka_unit_test(rounding_is_relative_to_the_larger_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
