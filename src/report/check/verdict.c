/* A judgement for a terminal, and for a step summary. */
#include "report/check/verdict.h"

#include "markdown/markdown.h"
#include "report/check/colour.h"
#include "report/section/section.h"
#include "report/view/view.h"

/* Longer titles and values do not widen their column. */
enum { WIDEST_ALIGNED = 36 };

typedef struct {
    GString *out;
    Arena *arena;
    bool colour, has_record;
    const char *indent;
} Terminal;

static const char *decided(Verdict outcome) {
    static const char *const remarks[] = {"", ", but decided ship", ", but decided no-ship",
                                          ", but decided inconclusive"};
    return remarks[outcome];
}

/* How the verdict stands to the decisions: ", as recorded", ", but decided ship" or "". */
static const char *decision_remark(const Judgement *judgement) {
    bool all_decided = true, all_agree = true, is_unchosen = false;
    EACH (candidate, judgement->candidates) {
        all_decided &= candidate->variant->decision != VERDICT_NONE;
        all_agree &= candidate->outcome == candidate->verdict || candidate->not_chosen;
        is_unchosen |= candidate->not_chosen;
    }
    if (judgement->outcome != judgement->verdict)
        return all_agree && is_unchosen ? ", but none that passes is chosen"
                                        : decided(judgement->outcome);
    return !all_agree ? ", but a decision differs" : all_decided ? ", as recorded" : "";
}

static void append_verdict(const Terminal *terminal, const char *name, Verdict verdict,
                           const char *words, const char *remark) {
    static const char *const colours[] = {"", COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW};
    g_string_append(terminal->out, terminal->indent);
    text_append_safe(terminal->out, name);
    append_coloured(g_string_append(terminal->out, ": "), terminal->colour, colours[verdict],
                    words);
    g_string_append_c(g_string_append(terminal->out, remark), '\n');
}

/* A mark has four characters. Without one, the line goes on from the one above. */
static void append_line(const Terminal *terminal, const char *colour, const char *mark,
                        const char *text) {
    if (!text)
        return;
    g_string_append(g_string_append(terminal->out, terminal->indent), "  ");
    append_coloured(terminal->out, terminal->colour && mark, colour, mark ? mark : "    ");
    text_append_safe(g_string_append(terminal->out, "  "), text);
    g_string_append_c(terminal->out, '\n');
}

static const char *padded(Arena *arena, const char *text, size_t width) {
    size_t own = text_width(text);
    size_t spaces = own || width ? 2 + width - MIN(own, width) : 0;
    char *cell = arena_alloc(arena, strlen(text) + spaces + 1, 1);
    memset(stpcpy(cell, text), ' ', spaces);
    return cell;
}

static void widen(size_t *width, const char *text) {
    size_t own = text_width(text);
    *width = own > WIDEST_ALIGNED ? *width : MAX(*width, own);
}

static void append_rules(const Terminal *terminal, const CandidateView *candidate) {
    static const char *const marks[] = {"pass", "?   ", "fail"};
    static const char *const colours[] = {COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED};
    Arena *arena = terminal->arena;
    size_t titles = 0, values = 0;
    EACH (rule, candidate->rules) {
        widen(&titles, rule->line.title);
        widen(&values, rule->line.values);
    }
    EACH (rule, candidate->rules) {
        Result result = rule->result->result;
        append_line(terminal, colours[result], marks[result],
                    arena_concat(arena, padded(arena, rule->line.title, titles),
                                 padded(arena, rule->line.values, values), rule->line.account,
                                 NULL));
        append_line(terminal, NULL, NULL, rule->line.worst);
        if (rule->unknown.cure)
            append_line(terminal, NULL, NULL,
                        arena_concat(arena, "to settle it, ", rule->unknown.cure, NULL));
    }
}

static void append_remarks(const Terminal *terminal, RemarkViews remarks) {
    static const char *const marks[][2] = {[EFFECT_NOTE] = {COLOUR_CYAN, "note"},
                                           [EFFECT_EXCEPTION] = {COLOUR_CYAN, "exc."},
                                           [EFFECT_OPEN] = {COLOUR_YELLOW, "?   "},
                                           [EFFECT_FAILS] = {COLOUR_RED, "fail"}};
    Arena *arena = terminal->arena;
    EACH (remark, remarks) {
        char *reason =
            remark->reason
                ? g_strdelimit(g_strstrip(arena_strdup(arena, remark->reason)), "\n", ' ')
                : NULL;
        append_line(terminal, marks[remark->effect][0], marks[remark->effect][1],
                    arena_concat(arena, remark->text, reason ? ". Reason: " : NULL, reason, NULL));
        /* Without a record there is no place for a rule. */
        bool lacks_rule = !terminal->has_record && remark->detail == DETAIL_NO_RULE;
        const char *waiver = lacks_rule ? remark->type->name : remark->waiver;
        if (remark->help && !lacks_rule)
            append_line(terminal, NULL, NULL,
                        arena_concat(arena, "to settle it, ", remark->help, NULL));
        if (waiver)
            append_line(terminal, NULL, NULL,
                        arena_printf(arena,
                                     terminal->has_record
                                         ? "to accept it, add under waive:  %s: REASON"
                                         : "to accept it, add --waive %s=REASON",
                                     waiver));
    }
}

void report_verdict_text(GString *out, const char *path, const Judgement *judgement, bool colour) {
    if (!judgement)
        return;
    g_autoptr(Arena) arena = arena_new();
    const View *view = view_new(arena, judgement, VIEW_WITHOUT_CELLS);
    Terminal terminal = {out, arena, colour, path != NULL, ""};
    if (path)
        append_verdict(&terminal, path, judgement->verdict, verdict_name(judgement->verdict),
                       decision_remark(judgement));
    terminal.indent = path ? "  " : "";
    EACH (candidate, view->candidates) {
        const CandidateResult *result = candidate->result;
        append_verdict(&terminal, candidate->variant->name.label, result->verdict,
                       result->not_chosen ? "passes, not chosen" : verdict_name(result->verdict),
                       candidate->is_overridden ? decided(result->outcome) : "");
        append_rules(&terminal, candidate);
        append_remarks(&terminal, candidate->remarks);
    }
    if (view->remarks.count && view->candidates.count > 1)
        g_string_append_printf(out, "%sfor all:\n", terminal.indent);
    append_remarks(&terminal, view->remarks);
}

void report_verdict_markdown(GString *out, const char *path, const Judgement *judgement) {
    markdown_append_text(g_string_append(out, "### "), path);
    if (!judgement) {
        g_string_append(out, ": invalid\n\n");
        return;
    }
    g_string_append_printf(out, ": %s%s\n\n", verdict_name(judgement->verdict),
                           decision_remark(judgement));
    report_opening(out, judgement);
    g_string_append_c(out, '\n');
}
