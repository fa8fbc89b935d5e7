#include "report/check/verdict.h"

#include "markdown/escape.h"
#include "report/wording/reasons.h"

static void append_item(GString *out, const char *result, const char *kind, const char *text) {
    g_string_append_printf(out, "  - %s, %s: ", result, kind);
    markdown_append_text(out, text);
    g_string_append_c(out, '\n');
}

void report_verdict_markdown(GString *out, Arena *arena, const char *path,
                             const Judgement *judgement) {
    g_string_append(out, "### ");
    markdown_append_text(out, path);
    if (!judgement) {
        g_string_append(out, ": invalid\n\n");
        return;
    }
    g_string_append_printf(out, ": %s%s\n\n", verdict_name(judgement->verdict),
                           report_decision_remark(judgement));
    EACH (candidate, judgement->candidates) {
        g_string_append(out, "- ");
        markdown_append_text(out, candidate->variant->name.label);
        g_string_append_printf(out, ": **%s**\n", verdict_name(candidate->verdict));
        EACH (rule, candidate->rules)
            append_item(out, result_name(rule->result), rule_kind_name(rule->rule->kind),
                        reason_of_rule(arena, judgement->study, rule));
        EACH (failure, candidate->failures)
            append_item(out, "fail", "run", *failure);
        EACH (gap, candidate->gaps)
            append_item(out, "unknown", "gap", *gap);
    }
    EACH (exception, judgement->exceptions) {
        g_string_append_printf(out, "- Exception (%s): ", exception->code);
        markdown_append_text(out, exception->what);
        if (exception->reason)
            markdown_append_inline_prose(g_string_append(out, ": "), exception->reason, false);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}
