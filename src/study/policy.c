/* Questions to a policy. */
#include "study/study.h"

const Policy default_policy = {0};

const Policy *policy_at(const Policy *policy, const char *date) {
    const Policy *found = policy;
    EACH (entry, policy->earlier)
        if (date && strcmp(date, (*entry)->before) < 0 &&
            (found == policy || strcmp((*entry)->before, found->before) < 0))
            found = *entry;
    return found;
}

const Policy *policy_latest(const Policy *policy) {
    return policy->latest ? policy->latest : policy;
}

bool policy_sets(const Policy *policy, Code code, Level level) {
    return policy->severity[code].is_set && policy->severity[code].level == level;
}

void policy_apply_severity(const Policy *policy, Findings *findings) {
    EACH (finding, *findings)
        if (policy->severity[finding->code].is_set && finding->level < LEVEL_ERROR)
            finding->level = MAX(policy->severity[finding->code].level,
                                 finding->is_doubt ? LEVEL_NOTE : LEVEL_OFF);
}

Coverage policy_coverage(const Policy *policy, const RuleType *type) {
    EACH (asked, policy->coverage)
        if (strcmp(asked->kind, type->name) == 0)
            return asked->coverage;
    return type->coverage;
}
