/* An override that is left behind would silently excuse the next change of verdict. */
#include "review/warnings.h"

void warn_needless_override(const Judgement *judgement, Findings *findings) {
    EACH (candidate, judgement->candidates) {
        const Variant *variant = candidate->variant;
        if (!variant->override || candidate->outcome != candidate->verdict)
            continue;
        findings_add(findings, LEVEL_WARNING, "needless-override",
                     node_find(variant->name.node, "override")->key->span,
                     variant->decision ? "%s has an override, but decision and verdict are both %s"
                                       : "%s has an override, but no decision; the verdict is %s",
                     variant->name.label, verdict_name(candidate->verdict));
        findings_help(findings, "remove it, or keep its words as a \"note\": it would excuse a "
                                "later mismatch");
    }
}
