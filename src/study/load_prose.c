/* Gathers the author's Markdown, wherever in the record it stands. */
#include "base/limits.h"
#include "study/loader.h"

#include <string.h>

typedef struct {
    Loader *loader;
    size_t bytes;
    bool speculative;
} Gatherer;

/* The keys whose texts, or whose list's or map's texts, are prose. */
static bool holds_prose(const char *key) {
    static const char *const keys[] = {
        "note",    "summary",  "analysis", "code",      "calibration", "quantized", "kept",
        "choices", "override", "waive",    "includes",  "notes",       "data",      "reference",
        "reason",  "revisit",  "body",     "rationale", "expectation", "background"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (text_equal(key, keys[i]))
            return true;
    return false;
}

static void add(Gatherer *gatherer, const Node *node) {
    Loader *loader = gatherer->loader;
    if (gatherer->bytes <= LIMIT_PROSE_BYTES && gatherer->bytes + node->count > LIMIT_PROSE_BYTES) {
        LOADER_ERROR(loader, "limit", node->span,
                     "the record has more than the limit of 1 MiB of prose");
        findings_help(loader->findings, "move long text to a file of its own, and link to it");
    }
    gatherer->bytes += node->count;
    *LIST_PUSH(loader->arena, loader->study->prose) = (Prose){node, gatherer->speculative};
}

/* Under these keys the next level's keys are the author's ids, which mean nothing here. */
static bool holds_ids(const char *key) {
    return strcmp(key, "hardware") == 0 || strcmp(key, "workloads") == 0 ||
           strcmp(key, "variants") == 0;
}

static void gather(Gatherer *gatherer, const Node *node, bool is_prose, bool keyed_by_id) {
    if (is_prose && node_text(node))
        add(gatherer, node);
    NODE_EACH_ITEM (item, node)
        gather(gatherer, item, is_prose, false);
    NODE_EACH_PAIR (pair, node) {
        const char *key = pair->key->text;
        if (is_prose || keyed_by_id)
            gather(gatherer, pair->value, is_prose, false);
        else if (strcmp(key, "rows") != 0 && strcmp(key, "split") != 0 &&
                 strcmp(key, "metrics") != 0 && strcmp(key, "software") != 0)
            gather(gatherer, pair->value, holds_prose(key), holds_ids(key));
    }
}

void load_prose(Loader *loader) {
    Study *study = loader->study;
    Gatherer gatherer = {loader, 0, false};
    NODE_EACH_PAIR (pair, study->root) {
        const char *key = pair->key->text;
        gatherer.speculative = strcmp(key, "revisit") == 0 || strcmp(key, "not_tried") == 0;
        gather(&gatherer, pair->value, holds_prose(key), holds_ids(key));
    }
    gatherer.speculative = false;
    const Rows tables[] = {study->speed.rows, study->split, study->quality.rows};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        EACH (row, tables[i])
            if (row->note)
                add(&gatherer, node_get(row->node, "note"));
}
