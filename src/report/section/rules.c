/* All that a candidate must meet, a sentence for each rule. A description lists them. */
#include "report/section/parts.h"
#include "study/policy.h"

static const char *describe_rule(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    const Rule *written = rule->rule;
    Demand demand = {written, rule->thresholds, .against = rule->against};
    const Threshold *main = threshold_in_force(rule);
    return arena_printf(arena, "%s %s%s%s (%s threshold%s%s)", written->metric->name.label,
                        wording_of(written)->demand(arena, section->study, &demand),
                        reason_labels(arena, ", on ", written->hardware),
                        reason_labels(arena, ", for ", written->workloads), threshold_owner(main),
                        main->format ? " for " : "", main->format ? main->format : "");
}

/* A policy's limit holds even where no rule reads the metric. */
static void add_policy_limits(const Section *section, Remarks *remarks,
                              const CandidateResult *candidate) {
    const Policy *policy = section->study->policy;
    const Pair *format = policy_format(policy, candidate->variant, candidate->variant->against);
    EACH (metric, section->study->metrics) {
        Setting limit = policy_for_metric(policy, format, metric, THRESHOLD_LIMIT, true);
        bool is_said = !limit.node || metric->better == BETTER_SAME;
        EACH (rule, candidate->rules)
            is_said |=
                rule->rule->metric == metric && rule->thresholds->limit.origin != FROM_NOWHERE;
        if (!is_said)
            remark(section->arena, remarks,
                   arena_printf(section->arena, "%s must stay within the project's limit of %s",
                                metric->name.label, limit.node->text),
                   name_in_sentence(section->arena, candidate->variant));
    }
}

void section_put_rules(const Section *section, Node *view) {
    static const char *const coverages[] = {"must be measured on every device",
                                            "needs to be measured on one device only",
                                            "need not be measured, but must not fail"};
    Arena *arena = section->arena;
    Remarks remarks = {0};
    EACH (candidate, section->judgement->candidates) {
        EACH (rule, candidate->rules)
            remark(arena, &remarks, describe_rule(section, rule),
                   name_in_sentence(arena, candidate->variant));
        add_policy_limits(section, &remarks, candidate);
    }
    Words lines = {.arena = arena};
    EACH (said, remarks) {
        bool is_for_all = said->names.count == section->judgement->candidates.count;
        words_add(&lines, is_for_all ? said->text
                                     : arena_printf(arena, "For %s: %s", reason_all(&said->names),
                                                    said->text));
    }
    EACH (type, rule_types) {
        Coverage coverage = policy_coverage(section->study->policy, *type);
        if (coverage != (*type)->coverage)
            words_add(&lines, arena_printf(arena, "By the project's policy, %s %s",
                                           (*type)->subject, coverages[coverage]));
    }
    EACH (line, lines)
        *line = markup_sentence(arena, markup_text(arena, *line));
    markup_put_list(arena, view, "rules", lines);
}
