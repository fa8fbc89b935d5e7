/* `waive`: kinds of rule that are not needed, and doubts that are accepted. */
#include "study/load/loader.h"

static bool is_kind(const Loader *loader, const char *name) {
    EACH (type, loader->rule_types)
        if (g_ascii_strcasecmp((*type)->name, name) == 0)
            return true;
    return false;
}

/* `unjudged` may also name a task that only a file holds. Returns the file's spelling, or NULL. */
static const char *find_task(const Study *study, const Node *name) {
    EACH (row, study->quality.rows)
        EACH (item, row->measurements)
            if (item->value.file)
                EACH (task, item->value.file->others)
                    if (word_is(name, task->name))
                        return task->name;
    return NULL;
}

static void refuse_code(Loader *loader, const char *name, Span span) {
    if (code_find(name) < CODE_COUNT || is_kind(loader, name)) {
        findings_add(loader->findings, CODE_BAD_WAIVER, span,
                     "this is no doubt, so it cannot be waived");
        findings_help(loader->findings,
                      "mend what fails or is missing. To ship in spite of it, give the candidate "
                      "\"decision: ship\" and an \"override\" with the reason");
        return;
    }
    Words known = {.arena = loader->arena};
    EACH (type, loader->rule_types)
        words_add(&known, (*type)->name);
    for (Code code = 0; code < CODE_COUNT; code++)
        if (code_effect(code) == EFFECT_DOUBT)
            words_add(&known, code_name(code));
    findings_add(loader->findings, CODE_UNKNOWN_KEY, span,
                 "\"%s\" is neither a kind of rule nor a doubt", text_excerpt(loader->arena, name));
    findings_help(loader->findings, "%s", words_suggest(&known, name));
}

/* The key as the gate spells it, or NULL after a finding. */
static const char *read_key(Loader *loader, const Node *key) {
    const char *subject = strchr(key->text, '/');
    const char *name = arena_adopt(
        loader->arena, g_ascii_strdown(key->text, subject ? subject - key->text : -1), g_free);
    if (!subject && is_kind(loader, name))
        return name;
    Code code = code_find(name);
    if (code == CODE_COUNT || code_effect(code) != EFFECT_DOUBT) {
        refuse_code(loader, name, key->span);
        return NULL;
    }
    if (!subject)
        return name;
    Node *id = node_new_text_at(loader->arena, subject + 1, key->span);
    bool may_be_task = code == CODE_UNJUDGED && !names_find(&loader->metrics, id);
    const char *task = may_be_task ? find_task(loader->study, id) : NULL;
    if (task)
        return arena_concat(loader->arena, name, "/", task, NULL);
    const Named *metric = names_resolve(loader, &loader->metrics, id);
    return metric ? arena_concat(loader->arena, name, "/", metric->id, NULL) : NULL;
}

static Waivers read_waivers(Loader *loader, const Node *map) {
    Waivers waivers = {0};
    NODE_EACH_PAIR (pair, map) {
        const char *key = read_key(loader, pair->key), *reason = node_text(pair->value);
        if (!key || pair->value->faulty)
            continue;
        bool of_kind = is_kind(loader, key);
        if (reason && reason[strspn(reason, " \t\r\n")] &&
            (of_kind || strcmp(reason, WAIVER_PLACEHOLDER) != 0)) {
            *LIST_PUSH(loader->arena, waivers) =
                (Waiver){key, reason, pair->key->span, !of_kind, loader->study->waiver_count++};
            continue;
        }
        /* Stored records have kinds without a reason, and must still open. */
        findings_add(loader->findings, CODE_BAD_WAIVER, pair->key->span,
                     "the waiver of %s gives no reason, so it waives nothing", key)
            ->level = of_kind ? LEVEL_WARNING : LEVEL_INVALID;
        findings_help(loader->findings, "say why after the colon: reports print your words");
    }
    return waivers;
}

void load_waivers(Loader *loader) {
    Study *study = loader->study;
    study->waivers = read_waivers(loader, node_get(study->root, "waive"));
    EACH (variant, study->variants)
        variant->waivers = read_waivers(loader, node_get(variant->name.node, "waive"));
}
