/* Gathers the author's Markdown, wherever in the record it stands. */
#include "base/limits.h"
#include "study/load/loader.h"

typedef struct {
    Loader *loader;
    size_t bytes;
    bool speculative;
} Gatherer;

/* The keys whose texts, or whose list's or map's texts, are prose. */
static bool holds_prose(const Node *key) {
    static const char *const keys[] = {
        "note",    "summary",  "analysis", "code",      "calibration", "quantized", "kept",
        "choices", "override", "waive",    "includes",  "notes",       "data",      "reference",
        "reason",  "revisit",  "body",     "rationale", "expectation", "background"};
    return node_is_among(key, keys, G_N_ELEMENTS(keys));
}

static void add(Gatherer *gatherer, const Node *node) {
    Loader *loader = gatherer->loader;
    if (gatherer->bytes <= LIMIT_PROSE_BYTES && gatherer->bytes + node->count > LIMIT_PROSE_BYTES) {
        findings_add(loader->findings, CODE_LIMIT, node->span,
                     "the record has more than the limit of 1 MiB of prose");
        findings_help(loader->findings, "move long text to a file of its own, and link to it");
    }
    gatherer->bytes += node->count;
    *LIST_PUSH(loader->arena, loader->study->prose) = (Prose){node, gatherer->speculative};
}

/* Under these keys the next level's keys are the author's ids, which mean nothing here. */
static bool holds_ids(const Node *key) {
    static const char *const keys[] = {"hardware", "workloads", "variants"};
    return node_is_among(key, keys, G_N_ELEMENTS(keys));
}

static bool holds_data(const Node *key) {
    static const char *const keys[] = {"rows", "split", "metrics", "software"};
    return node_is_among(key, keys, G_N_ELEMENTS(keys));
}

static void gather(Gatherer *gatherer, const Node *node, bool is_prose, bool keyed_by_id) {
    if (is_prose && node_text(node))
        add(gatherer, node);
    NODE_EACH_ITEM (item, node)
        gather(gatherer, item, is_prose, false);
    NODE_EACH_PAIR (pair, node) {
        if (is_prose || keyed_by_id)
            gather(gatherer, pair->value, is_prose, false);
        else if (!holds_data(pair->key))
            gather(gatherer, pair->value, holds_prose(pair->key), holds_ids(pair->key));
    }
}

void load_prose(Loader *loader) {
    static const char *const speculative[] = {"revisit", "not_tried"};
    Study *study = loader->study;
    Gatherer gatherer = {loader, 0, false};
    NODE_EACH_PAIR (pair, study->root) {
        gatherer.speculative = node_is_among(pair->key, speculative, G_N_ELEMENTS(speculative));
        gather(&gatherer, pair->value, holds_prose(pair->key), holds_ids(pair->key));
    }
    gatherer.speculative = false;
    const Rows tables[] = {study->speed.rows, study->split, study->quality.rows};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        EACH (row, tables[i])
            if (row->note && !row->is_repeat)
                add(&gatherer, node_get(row->node, "note"));
}
