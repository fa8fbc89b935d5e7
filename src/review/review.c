/* What the gate has found, as findings at their places in the record; then every other check. */
#include "report/wording/remarks.h"
#include "review/private.h"

static void warn_median_hides(const RuleResult *rule, const CellResult *cell, Findings *findings) {
    const Measurement *own = cell->own;
    findings_add(findings, CODE_MEDIAN_HIDES, own->node->span,
                 "%s of %s%s passes by the median of the samples, and not by their mean",
                 own->metric->name.label, rule->candidate->name.label,
                 cell_phrase(findings->arena, cell->cell));
    findings_help(findings,
                  "if each sample is one example's score, read them with \"as: examples\", "
                  "or write a count such as 379/400");
}

static void warn_unlike_runs(const CellResult *cell, Findings *findings) {
    Arena *arena = findings->arena;
    const Measurement *own = cell->doubted, *other = cell->other;
    Unlikeness unlike = value_unlikeness(&own->value, &other->value);
    unsigned line = other->node->span.line;
    const char *cause =
        unlike.own && unlike.other
            ? arena_printf(arena, "%s is %s here, and %s at line %u", unlike.what,
                           text_excerpt(arena, unlike.own), text_excerpt(arena, unlike.other), line)
            : arena_printf(arena, "%s \"%s\" is %s line %u", unlike.what,
                           text_excerpt(arena, unlike.own ? unlike.own : unlike.other),
                           unlike.own ? "here, and not at" : "not here, and is at", line);
    findings_add(findings, CODE_UNLIKE_RUNS, own->node->span,
                 "%s of %s cannot be compared with that of %s: %s", own->metric->name.label,
                 own->row->variant->name.label, other->row->variant->name.label, cause);
    findings_help(findings, "run both on the same work, and read both in the same way");
}

static void warn_of_cells(const CandidateResult *candidate, Findings *findings) {
    EACH (rule, candidate->rules)
        EACH (cell, rule->cells) {
            if (cell->reason == REASON_MEDIAN_HIDES && cell->gated)
                warn_median_hides(rule, cell, findings);
            if (cell->reason == REASON_UNLIKE_RUNS && (cell->gated || cell->in_mean) &&
                !cell->is_mean)
                warn_unlike_runs(cell, findings);
        }
}

/* A doubt is a warning while it is open, and a note once it is accepted. */
static Level level_of(const Remark *remark) {
    if (remark->effect == EFFECT_OPEN)
        return remark->key ? LEVEL_WARNING : LEVEL_OFF;
    return code_effect(remark->code) == EFFECT_DOUBT ? LEVEL_NOTE : code_level(remark->code);
}

static bool has_rule_for(const Study *study, const Remark *waiver) {
    EACH (rule, study->rules)
        if (rule->type == waiver->type &&
            (!waiver->candidate || rule_judges(rule, waiver->candidate)))
            return true;
    return false;
}

static void add_finding(const Judgement *judgement, const Remark *remark, Findings *findings) {
    Arena *arena = findings->arena;
    Finding *finding =
        findings_add(findings, remark->code, remark->span, "%s%s%s%s%s",
                     remark->candidate ? remark->candidate->name.label : "",
                     remark->candidate ? ": " : "", remark_text(arena, judgement, remark),
                     remark->reason ? ": " : "", remark->reason ? remark->reason : "");
    finding->level = level_of(remark);
    finding->is_doubt = remark->key != NULL;
    const char *cure = remark_cure(arena, judgement, remark);
    if (cure)
        findings_help(findings, "%s", cure);
    else if (remark->code == CODE_WAIVED && has_rule_for(judgement->study, remark))
        findings_help(findings,
                      "a %s rule is written, and still counts: no waiver excuses a failure",
                      remark->type->name);
}

static void add_findings(const Judgement *judgement, Remarks remarks, Findings *findings) {
    EACH (remark, remarks)
        if (level_of(remark) != LEVEL_OFF)
            add_finding(judgement, remark, findings);
}

static void warn_of_claims(const Judgement *judgement, Findings *findings) {
    Claims claims = claims_find(findings->arena, judgement->study);
    if (claims.count == 0)
        return;
    claims_match(findings->arena, judgement, claims);
    claims_place(claims);
    warn_claim_unsupported(judgement, claims, findings);
    warn_claim_unscoped(judgement, claims, findings);
}

void warn_of_remarks(const Judgement *judgement, Findings *findings) {
    add_findings(judgement, judgement->remarks, findings);
    EACH (candidate, judgement->candidates) {
        add_findings(judgement, candidate->remarks, findings);
        if (candidate->verdict != VERDICT_NO_SHIP)
            warn_of_cells(candidate, findings);
    }
}

void review_study(const Judgement *judgement, Findings *findings) {
    warn_of_form(judgement, findings);
    warn_split_total(judgement, findings);
    warn_of_remarks(judgement, findings);
    warn_of_claims(judgement, findings);
}

const Judgement *review_judge(const Study *study, Findings *findings) {
    const Judgement *judgement = gate_judge(findings->arena, study);
    add_findings(judgement, judgement->faults, findings);
    return judgement;
}
