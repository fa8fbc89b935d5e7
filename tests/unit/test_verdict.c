/* From rules to verdicts: failures, gaps, outcomes and exceptions. */
#include "support_study.h"

#include "report/wording/remarks.h"

#define FAST "{variant: new, t: 2x},"
#define RULE "{speedup: t}"
#define WITH(more) "base: {role: baseline}, " more

/* "verdict/outcome" of the study, then each candidate's verdict and sentences, then the codes. */
static void expect(Example example, const char *wanted) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    const Judgement *judgement = judge_example(&example, &findings);
    assert_non_null(judgement);
    GString *found = arena_string(arena);
    g_string_printf(found, "%s/%s", verdict_name(judgement->verdict),
                    verdict_name(judgement->outcome));
    EACH (candidate, judgement->candidates) {
        g_string_append_printf(found, " | %s", verdict_name(candidate->verdict));
        EACH (remark, candidate->remarks)
            if (remark->effect >= EFFECT_OPEN)
                g_string_append_printf(found, " %c%s", remark->effect == EFFECT_FAILS ? '!' : '?',
                                       remark_text(arena, judgement, remark));
    }
    if (*describe_codes(&findings))
        g_string_append_printf(found, " [%s]", describe_codes(&findings));
    assert_string_equal(found->str, wanted);
}

static void a_failed_run_stops_a_candidate(void **state) {
    (void)state;
    expect(
        (Example){
            .speed = FAST
            "{variant: new, job: 2, failed: no kernel}, {variant: new, job: 3, failed: no kernel},"
            "{variant: new, job: 4, failed: no memory}, {variant: ok, failed: crashed}",
            .rules = RULE},
        "no-ship/no-ship | no-ship !it failed on G0: no kernel !it failed on G0: no memory");
    expect((Example){.speed = FAST "{variant: new, job: 2, failed: crashed}",
                     .quality = "{variant: base, failed: crashed}",
                     .rules = RULE},
           "inconclusive/inconclusive | inconclusive ?both it and base failed on G0");
    expect((Example){.speed = FAST "{variant: base, failed: crashed}", .rules = RULE},
           "ship/ship | ship");
    expect((Example){.speed = FAST "{variant: new, job: 2, failed: crashed}, {variant: base, "
                                   "workload: w0, failed: crashed}",
                     .rules = RULE,
                     .workloads = "w0: {gate: false}"},
           "no-ship/no-ship | no-ship !it failed on G0: crashed [ungated]");
    expect((Example){.speed = FAST "{variant: new, workload: w0, failed: crashed}",
                     .rules = RULE,
                     .workloads = "w0: {gate: false}"},
           "inconclusive/inconclusive | inconclusive ?outside the decision, it failed on G0 "
           "/ w0: crashed [ungated hidden-failure]");
}

static void a_non_finite_value_of_any_metric_stops_a_candidate(void **state) {
    (void)state;
    expect((Example){.speed = FAST,
                     .quality = "{variant: new, db: -inf}, {variant: base, db: nan}",
                     .rules = RULE},
           "no-ship/no-ship | no-ship !db is not finite on G0");
    expect((Example){.speed = "{variant: new, workload: w0, t: 2x}",
                     .quality = "{variant: new, workload: w1, db: nan}",
                     .rules = RULE,
                     .workloads = "w0: {}, w1: {}",
                     .variants = WITH("new: {role: candidate, workloads: [w0]}")},
           "inconclusive/inconclusive | inconclusive ?outside the decision, db is not "
           "finite on G0 / w1 [partial hidden-failure]");
}

static void a_gap_keeps_it_inconclusive(void **state) {
    (void)state;
    expect((Example){.speed = FAST, .rules = RULE, .waive = "quality: none"},
           "inconclusive/inconclusive | inconclusive ?agreement between builds was not checked: no "
           "determinism rule is written or waived");
    expect((Example){.speed = FAST,
                     .rules = RULE,
                     .waive = "quality: none",
                     .variants = WITH("new: {role: candidate, waive: {determinism: one build}}")},
           "ship/ship | ship");
    expect((Example){.speed = FAST}, "inconclusive/inconclusive | inconclusive ?every kind of rule "
                                     "is waived, so nothing is checked");
    expect((Example){.speed = FAST, .waive = "quality: a, determinism: b"},
           "inconclusive/inconclusive | inconclusive ?speed was not checked: no speedup rule is "
           "written or waived");
    expect((Example){.speed = FAST, .rules = RULE, .workloads = "w0: {}"},
           "inconclusive/inconclusive | inconclusive ?no rule has a value for w0");
    expect((Example){.speed = "{variant: new, hardware: g0, t: 2x}, {variant: new, hardware: g1, "
                              "workload: w0, t: 2x}",
                     .rules = RULE,
                     .hardware = "g0: {device: G0}, g1: {device: G1, gate: false}",
                     .workloads = "w0: {}"},
           "inconclusive/inconclusive | inconclusive ?no rule has a value for w0 "
           "[ungated]");
    expect((Example){.speed = FAST, .rules = RULE, .policy = "require: {devices: [g0, B300]}"},
           "inconclusive/inconclusive | inconclusive ?the policy requires B300, and no gated "
           "hardware is one");
    expect((Example){.speed = "{variant: new, hardware: g0, t: 2x}",
                     .rules = RULE,
                     .hardware = "g0: {device: G0}, g1: {device: B300, gate: false}",
                     .policy = "require: {devices: [B300]}"},
           "inconclusive/inconclusive | inconclusive ?the policy requires B300, and no gated "
           "hardware is one [ungated]");
}

static void a_candidate_follows_the_verdict_of_its_against(void **state) {
    (void)state;
    const char *rows =
        "{variant: top, t: 2x over mid}, {variant: mid, t: 2x over new}, {variant: new, t: 1x}";
    expect(
        (Example){.speed = rows,
                  .rules = RULE,
                  .variants = WITH(
                      "top: {role: candidate, against: mid}, mid: {role: candidate, against: new}, "
                      "new: {role: candidate}")},
        "inconclusive/inconclusive | inconclusive ?it is compared with mid, which does not pass "
        "the rules | "
        "inconclusive ?it is compared with new, which does not pass the rules | no-ship "
        "[other-baseline other-baseline]");
    expect(
        (Example){.speed = rows,
                  .rules = RULE,
                  .variants = WITH(
                      "top: {role: candidate, against: mid}, mid: {role: candidate, against: new}, "
                      "new: {role: candidate, decision: ship, override: needed}")},
        "inconclusive/ship | inconclusive ?it is compared with mid, which does not pass the rules "
        "| inconclusive ?it is compared with new, which does not pass the rules | no-ship "
        "[other-baseline other-baseline overridden]");
    expect(
        (Example){.speed = "{variant: top, t: 2x}, {variant: new, t: 1x}",
                  .rules =
                      "{speedup: t, variants: [new]}, {speedup: t, variants: [top], against: new}",
                  .variants = WITH("new: {role: candidate}, top: {role: candidate}")},
        "inconclusive/inconclusive | no-ship | inconclusive ?it is compared with new, which does "
        "not pass the rules [other-baseline]");
}

static void a_decision_must_agree_or_say_why(void **state) {
    (void)state;
    expect((Example){.speed = FAST,
                     .rules = RULE,
                     .variants = WITH("new: {role: candidate, decision: Ship}")},
           "ship/ship | ship");
    expect((Example){.speed = FAST,
                     .rules = RULE,
                     .variants = WITH("new: {role: candidate, decision: no-ship}")},
           "ship/no-ship | ship [decision-mismatch]");
    expect((Example){.speed = FAST,
                     .rules = RULE,
                     .variants = WITH("new: {role: candidate, decision: no-ship, override: ' '}")},
           "ship/no-ship | ship [decision-mismatch]");
}

static void no_exception_is_silent(void **state) {
    (void)state;
    const char *policy = "thresholds: {min: 1.2x}, metrics: {rate: {min: 1.3x}}";
    expect((Example){.speed = FAST, .rules = "{speedup: t, min: 1.1}"}, "ship/ship | ship");
    expect((Example){.speed = FAST, .rules = "{speedup: t, min: 1.05x}"},
           "ship/ship | ship [relaxed]");
    expect((Example){.speed = FAST, .rules = "{speedup: t, cells: any}"},
           "ship/ship | ship [relaxed]");
    expect((Example){.speed = FAST, .rules = "{speedup: t, min: 1.20x}", .policy = policy},
           "ship/ship | ship");
    expect((Example){.speed = FAST, .rules = "{speedup: t, min: 1.1x}", .policy = policy},
           "ship/ship | ship [policy-override relaxed]");
    expect((Example){.speed = FAST,
                     .rules = "{speedup: t, min: 1.1x, reason: small}",
                     .policy = policy},
           "ship/ship | ship [relaxed]");
    expect((Example){.speed = "{variant: new, rate: 2x}",
                     .rules = "{speedup: rate, min: 1.2x}",
                     .policy = policy},
           "ship/ship | ship [policy-override relaxed]");
    expect((Example){.speed = "{variant: new, hardware: g0, t: 2x}",
                     .rules = "{speedup: t, hardware: [g0]}",
                     .hardware = "g0: {device: G0}, g1: {device: G1}"},
           "ship/ship | ship [narrowed]");
    expect((Example){.speed = "{variant: new, hardware: g0, t: 2x}",
                     .rules = "{speedup: t, hardware: [g0]}",
                     .hardware = "g0: {device: G0}, g1: {device: G1, gate: false}"},
           "ship/ship | ship [ungated]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_run_stops_a_candidate),
        cmocka_unit_test(a_non_finite_value_of_any_metric_stops_a_candidate),
        cmocka_unit_test(a_gap_keeps_it_inconclusive),
        cmocka_unit_test(a_candidate_follows_the_verdict_of_its_against),
        cmocka_unit_test(a_decision_must_agree_or_say_why),
        cmocka_unit_test(no_exception_is_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
