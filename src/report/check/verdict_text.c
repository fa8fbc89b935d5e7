#include "report/check/verdict.h"

#include "report/check/colour.h"
#include "report/wording/reasons.h"

#include <string.h>

static const char *decided(Verdict outcome) {
    static const char *const remarks[] = {"", ", but decided ship", ", but decided no-ship",
                                          ", but decided inconclusive"};
    return remarks[outcome];
}

const char *report_decision_remark(const Judgement *judgement) {
    bool all_decided = true, all_agree = true;
    EACH (candidate, judgement->candidates) {
        all_decided &= candidate->variant->decision != VERDICT_NONE;
        all_agree &= candidate->outcome == candidate->verdict;
    }
    if (judgement->outcome != judgement->verdict)
        return decided(judgement->outcome);
    return !all_agree ? ", but a decision differs" : all_decided ? ", as recorded" : "";
}

static void append_verdict(GString *out, const char *name, Verdict verdict, const char *remark,
                           bool colour) {
    static const char *const colours[] = {"", COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW};
    text_append_safe(out, name);
    g_string_append(out, ": ");
    append_coloured(out, colour, colours[verdict], verdict_name(verdict));
    g_string_append_c(g_string_append(out, remark), '\n');
}

static void append_line(GString *out, Result result, const char *kind, const char *text,
                        bool colour) {
    static const char *const marks[] = {"pass", "?   ", "fail"};
    static const char *const colours[] = {COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED};
    static const char padding[] = "             ";
    g_string_append(out, "    ");
    append_coloured(out, colour, colours[result], marks[result]);
    g_string_append(g_string_append(g_string_append(out, "  "), kind), padding + strlen(kind));
    text_append_safe(out, text);
    g_string_append_c(out, '\n');
}

void report_verdict_text(GString *out, Arena *arena, const char *path, const Judgement *judgement,
                         bool colour) {
    if (!judgement)
        return;
    append_verdict(out, path, judgement->verdict, report_decision_remark(judgement), colour);
    EACH (candidate, judgement->candidates) {
        g_string_append(out, "  ");
        append_verdict(out, candidate->variant->name.label, candidate->verdict,
                       candidate->outcome == candidate->verdict ? "" : decided(candidate->outcome),
                       colour);
        EACH (rule, candidate->rules)
            append_line(out, rule->result, rule_kind_name(rule->rule->kind),
                        reason_of_rule(arena, judgement->study, rule), colour);
        EACH (failure, candidate->failures)
            append_line(out, RESULT_FAIL, "run", *failure, colour);
        EACH (gap, candidate->gaps)
            append_line(out, RESULT_UNKNOWN, "gap", *gap, colour);
    }
}
