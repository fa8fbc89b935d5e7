/* Reads a record, and loads its parts in order. */
#include "study/load/loader.h"

#include "document/yaml/yaml.h"

void check_date(const Node *date, Findings *findings) {
    guint64 parts[3] = {0};
    g_auto(GStrv) pieces = node_text(date) ? g_strsplit(date->text, "-", 3) : NULL;
    if (!pieces || date->count != sizeof "YYYY-MM-DD" - 1 || g_strv_length(pieces) != 3)
        return;
    for (size_t i = 0; i < 3; i++)
        if (!g_ascii_string_to_unsigned(pieces[i], 10, 0, i ? 99 : 9999, &parts[i], NULL))
            return;
    if (!g_date_valid_dmy((GDateDay)parts[2], (GDateMonth)parts[1], (GDateYear)parts[0])) {
        findings_add(findings, CODE_BAD_VALUE, date->span, "there is no such day as %s",
                     date->text);
        findings_help(findings, "write year, month and day: YYYY-MM-DD");
    }
}

static void load_heading(Loader *loader) {
    Study *study = loader->study;
    study->family = node_get_text(study->root, "family");
    study->id = node_get(study->root, "id") ? node_get_text(study->root, "id") : study->family;
    study->title = node_get_text(study->root, "title");
    study->subject = node_get_text(study->root, "subject");
    study->date = node_get_text(study->root, "date");
    study->summary = node_get_text(study->root, "summary");
    study->analysis = node_get_text(study->root, "analysis");
    check_date(node_get(study->root, "date"), loader->findings);
    study->policy = policy_at(study->policy, study->date);
}

static void check_measured_metrics(Loader *loader) {
    MeasureSteps steps = measure_steps(loader->arena, loader->study->root);
    EACH (step, steps)
        NODE_EACH_PAIR (pair, node_get(step->keys, "metrics")) {
            Named *metric = names_resolve(loader, &loader->metrics, pair->key);
            if (metric)
                metric->used = true;
        }
}

/* What a later format holds is not a list of faults. */
static bool is_later_format(const Node *root, Findings *findings) {
    const Node *format = node_get(root, "format");
    if (!(node_number(format) >= 2))
        return false;
    findings_add(findings, CODE_BAD_VALUE, format->span,
                 "this studygate reads format 1, and the record is format %s",
                 text_excerpt(findings->arena, format->text));
    findings_help(findings, "use a newer studygate");
    return true;
}

static Study *load_parts(Loader *loader, const Node *root, const Policy *policy) {
    loader->study = ARENA_NEW(loader->arena, Study, 1);
    *loader->study = (Study){.root = root, .policy = policy};
    load_heading(loader);
    load_hardware(loader);
    load_workloads(loader);
    load_variants(loader);
    load_metrics(loader);
    load_rows(loader);
    index_rows(loader);
    state_rounds(loader);
    load_usual_thresholds(loader);
    load_rules(loader);
    load_waivers(loader);
    load_prose(loader);
    check_measured_metrics(loader);
    return loader->study;
}

/* Its findings are dropped: a retired row that can no longer be read is just left out. The readers
 * of files write to the same list, so that is set aside meanwhile. */
static const Study *load_revived(Loader fresh, const Study *study) {
    Findings kept = *fresh.findings;
    *fresh.findings = (Findings){.arena = fresh.arena};
    fresh.revives = true;
    const Study *revived = load_parts(&fresh, study->root, study->policy);
    *fresh.findings = kept;
    return revived;
}

Study *study_load(const Source *source, const Schema *schema, RuleTypes rule_types,
                  const Policy *policy, const StudyFiles *files, Findings *findings) {
    const Node *root = yaml_read(source, findings);
    if (!root || is_later_format(root, findings))
        return NULL;
    schema_validate(schema, root, findings);
    Loader loader = {.arena = findings->arena,
                     .findings = findings,
                     .schema = schema,
                     .rule_types = rule_types,
                     .files = files,
                     .misshapen = findings_worst(findings) == LEVEL_INVALID};
    Loader fresh = loader;
    Study *study = load_parts(&loader, root, policy);
    if (loader.can_revive && loader.has_stamps && findings_worst(findings) != LEVEL_INVALID)
        study->revived = load_revived(fresh, study);
    return study;
}
