/* What a study or a policy means, as facts that can be set beside another version's. */
#include "report/wording/remarks.h"
#include "report/wording/wording.h"
#include "study/name.h"
#include "upkeep/private.h"

#include <math.h>

/* Most facts are the same on both sides, so only those that differ are put into words. */
typedef struct {
    DiffFact fact; /* without `subject` and `text` if those come from the members below */
    Digest key, value;
    const RuleResult *rule;
    const CellResult *cell;
    Series series;
    const Judgement *judgement;
    const Remark *remark;
} KeyedFact;

typedef struct {
    Arena *arena;
    LIST_OF(KeyedFact *) entries;
    GHashTable *by_key;
} FactSheet;

static FactSheet new_sheet(Arena *arena) {
    return (FactSheet){arena, .by_key = arena_table_by(arena, g_int64_hash, g_int64_equal)};
}

static KeyedFact *find(const FactSheet *sheet, Digest key) {
    return g_hash_table_lookup(sheet->by_key, &key);
}

/* `name` tells the fact from others of its kind, variant, metric and cell. */
static KeyedFact *add(FactSheet *sheet, DiffFact fact, Digest name, Digest value) {
    Digest key =
        digest_id(digest_id(digest_mix(name, fact.kind), NAMED(fact.variant)), NAMED(fact.metric));
    key = digest_id(digest_id(key, NAMED(fact.cell.hardware)), NAMED(fact.cell.workload));
    /* Two rules may be alike. They pair up in written order. */
    while (find(sheet, key))
        key = digest_mix(key, 1);
    fact.number = NAN;
    KeyedFact *entry = *LIST_PUSH(sheet->arena, sheet->entries) =
        ARENA_NEW(sheet->arena, KeyedFact, 1);
    *entry = (KeyedFact){fact, key, .value = value};
    g_hash_table_insert(sheet->by_key, &entry->key, entry);
    return entry;
}

/* A fact that is already in words. `name` stands for its subject, without labels. */
static void add_worded(FactSheet *sheet, DiffFact fact, const char *name) {
    if (fact.text)
        add(sheet, fact, digest_text(0, name), digest_text(0, fact.text));
}

/* Each value under `node`, named by the way to it: "pr.sections[2].title". */
static void add_settings(FactSheet *sheet, FactKind kind, const char *name, const Node *node) {
    Arena *arena = sheet->arena;
    Words items = {.arena = arena};
    NODE_EACH_PAIR (pair, node)
        add_settings(sheet, kind,
                     arena_concat(arena, name, *name ? "." : "", pair->key->text, NULL),
                     pair->value);
    size_t place = 0;
    NODE_EACH_ITEM (item, node)
        if (node_text(item))
            words_add(&items, item->text);
        else
            add_settings(sheet, kind, arena_printf(arena, "%s[%zu]", name, ++place), item);
    bool is_empty = (node_is(node, NODE_LIST) || node_is(node, NODE_MAP)) && node->count == 0;
    const char *text = items.count ? words_join(&items, ", ", ", ") : node_text(node);
    add_worded(sheet, (DiffFact){kind, name, .text = is_empty ? "empty" : text}, name);
}

static void add_source(FactSheet *sheet, const Node *root) {
    const Node *measure = node_get(root, "measure");
    add_settings(sheet, FACT_SOURCE, "source", node_get(root, "source"));
    add_settings(sheet, FACT_SOURCE, "date", node_get(root, "date"));
    add_settings(sheet, FACT_SOURCE, "measure.build", node_get(measure, "build"));
    add_settings(sheet, FACT_SOURCE, "measure.command", node_get(measure, "command"));
    add_settings(sheet, FACT_SOURCE, "measure.quality.command",
                 node_get(node_get(measure, "quality"), "command"));
}

const char *diff_format_of(const Study *study, const Variant *variant, const char *part) {
    /* Only a candidate inherits the study's recipe. */
    return node_get_text(variant->role == ROLE_CANDIDATE ? variant_recipe(study, variant, part)
                                                         : node_get(variant->recipe, part),
                         "format");
}

bool diff_is_same_format(const char *a, const char *b) {
    return g_strcmp0(a, b) == 0 || (a && b && format_matches(a, b) && format_matches(b, a));
}

static void add_format(FactSheet *sheet, const Study *study, const Variant *variant,
                       const char *part) {
    add_worded(
        sheet,
        (DiffFact){FACT_RECIPE,
                   arena_concat(sheet->arena, variant->name.label, ", format of the ", part, NULL),
                   diff_format_of(study, variant, part), .variant = variant},
        part);
}

static void add_software(FactSheet *sheet, const Hardware *hardware) {
    DiffFact fact = {FACT_SOFTWARE,
                     arena_concat(sheet->arena, "the device of ", hardware->name.id, NULL),
                     hardware->device, .cell.hardware = hardware};
    add_worded(sheet, fact, NULL);
    NODE_EACH_PAIR (pair, hardware->software) {
        fact.subject = arena_concat(sheet->arena, pair->key->text, " on ", hardware->device, NULL);
        fact.text = node_text(pair->value);
        add_worded(sheet, fact, pair->key->text);
    }
}

/* NULL for one that the rule lacks, and for the keys that hold no amount. */
static const Threshold *threshold_at(const Thresholds *set, ThresholdKey key) {
    const Threshold *by_key[THRESHOLD_KEYS] = {[THRESHOLD_MIN] = &set->min,
                                               [THRESHOLD_TOLERANCE] = &set->tolerance,
                                               [THRESHOLD_LIMIT] = &set->limit,
                                               [THRESHOLD_BUILDS] = &set->builds};
    return by_key[key] && by_key[key]->origin != FROM_NOWHERE ? by_key[key] : NULL;
}

static void add_scope(Words *terms, const char *preposition, Selection selection) {
    Words ids = {.arena = terms->arena};
    EACH (named, selection)
        words_add(&ids, (*named)->id);
    if (ids.count)
        words_add(terms,
                  arena_concat(terms->arena, preposition, words_join(&ids, ", ", " and "), NULL));
}

/* What a rule asks besides its thresholds. */
static void add_terms(Words *terms, const RuleResult *result) {
    const Rule *rule = result->rule;
    if (result->thresholds->from_baseline)
        words_add(terms, "from baseline");
    if (result->thresholds->needs_proof)
        words_add(terms, "proof interval");
    if (rule->any_cell || rule->mean_cell)
        words_add(terms, rule->any_cell ? "cells any" : "cells mean");
    add_scope(terms, "on ", rule->hardware);
    add_scope(terms, "for ", rule->workloads);
    if (result->against->role != ROLE_BASELINE)
        words_add(terms, arena_concat(terms->arena, "against ", result->against->name.id, NULL));
}

static void add_rule(FactSheet *sheet, const RuleResult *result) {
    DigestScale scale =
        result->rule->type->of_gains ? NO_SCALE : digest_scale(result->rule->metric);
    Words terms = {.arena = sheet->arena};
    add_terms(&terms, result);
    Digest name = digest_text(0, result->rule->type->name), value = 0;
    EACH (term, terms)
        value = digest_text(value, *term);
    for (ThresholdKey key = 0; key < THRESHOLD_KEYS; key++) {
        const Threshold *threshold = threshold_at(result->thresholds, key);
        if (threshold)
            value = digest_threshold(digest_mix(value, key), threshold,
                                     key == THRESHOLD_BUILDS ? NULL : result->rule);
    }
    DiffFact fact = {FACT_THRESHOLD, .variant = result->candidate, .metric = result->rule->metric};
    add(sheet, fact, name, value)->rule = result;
    fact.kind = FACT_FIGURE;
    name = digest_id(name, &result->against->name);
    EACH (cell, result->cells) {
        if (isnan(cell->value))
            continue;
        fact.cell = cell->cell;
        KeyedFact *entry = add(
            sheet, fact, name,
            digest_mix(digest_interval(cell->value, cell->low, cell->high, scale), cell->result));
        entry->rule = result;
        entry->cell = cell;
    }
}

static void word_rule(Arena *arena, DiffFact *fact, const RuleResult *result) {
    Words terms = {.arena = arena};
    for (ThresholdKey key = 0; key < THRESHOLD_KEYS; key++) {
        const Threshold *threshold = threshold_at(result->thresholds, key);
        if (threshold)
            words_add(&terms,
                      arena_concat(arena, threshold_key_name(key), " ", threshold->text, NULL));
    }
    add_terms(&terms, result);
    fact->subject = arena_printf(arena, "%s, %s rule on %s", fact->variant->name.label,
                                 result->rule->type->name, fact->metric->name.label);
    fact->text = terms.count ? words_join(&terms, ", ", ", ") : "no threshold";
}

static void word_figure(Arena *arena, DiffFact *fact, const RuleResult *result,
                        const CellResult *cell) {
    CellFigures figures = figure_cell(arena, result, cell);
    const char *text = figures.value     ? figures.value
                       : figures.instead ? figures.instead
                                         : arena_printf(arena, "%g", cell->value);
    fact->subject = arena_concat(arena, fact->variant->name.label, ", ",
                                 wording_of(result->rule)->heading(arena, fact->metric),
                                 cell_phrase(arena, cell->cell),
                                 result->rule->type->of_gains ? "" : ", as judged", NULL);
    fact->text = figures.interval ? arena_printf(arena, "%s (%s)", text, figures.interval) : text;
    fact->number = cell->value;
    fact->result = result_name(cell->result);
}

static void add_measurements(FactSheet *sheet, const Group *group, DigestScale scale) {
    for (size_t i = 0; i < group->all.count;) {
        const Variant *variant = group->all.items[i]->row->variant;
        Series series = group_series(group, variant);
        /* A sum, so that the order of rows makes no difference. */
        Digest value = 0;
        EACH (each, series)
            value += digest_value(&(*each)->value, scale);
        add(sheet,
            (DiffFact){FACT_MEASUREMENT, .variant = variant, .metric = group->metric,
                       .cell = group->cell},
            0, value)
            ->series = series;
        i += series.count;
    }
    const Variant *last = NULL;
    EACH (each, group->set_aside) {
        const Variant *variant = (*each)->row->variant;
        DiffFact fact = {FACT_MEASUREMENT, .variant = variant, .metric = group->metric,
                         .cell = group->cell, .reason = (*each)->value.set_aside};
        if (variant != last && group_series(group, variant).count == 0)
            add(sheet, fact, 0, 0)->series = (Series){each, 1};
        last = variant;
    }
}

/* A digest is cut to what tells it from another. */
static const char *word_value(Arena *arena, const Measurement *measurement) {
    enum { MOST_SHOWN = 16 };
    const char *text = figure_value(arena, figure_readable(arena, measurement));
    if (measurement->value.form != VALUE_TEXT || g_utf8_strlen(text, -1) <= MOST_SHOWN)
        return text;
    return arena_printf(arena, "%.*s…", (int)(g_utf8_offset_to_pointer(text, MOST_SHOWN) - text),
                        text);
}

static void word_measurement(Arena *arena, DiffFact *fact, Series series) {
    const Measurement *least = series.items[0], *most = least;
    EACH (each, series) {
        least = (*each)->value.centre < least->value.centre ? *each : least;
        most = (*each)->value.centre > most->value.centre ? *each : most;
    }
    const char *text = figure_range(arena, word_value(arena, least), word_value(arena, most));
    fact->subject = arena_concat(arena, fact->variant->name.label, ", ",
                                 figure_heading(arena, fact->metric->name.label, fact->metric),
                                 cell_phrase(arena, fact->cell), NULL);
    fact->text =
        series.count > 1 ? arena_printf(arena, "%s in %zu rows", text, series.count) : text;
    fact->number = series.count == 1 ? least->value.centre : NAN;
}

/* A remark is known by what it is about and by the author's words, and never by its figures. */
static void add_remarks(FactSheet *sheet, const Judgement *judgement, Remarks remarks) {
    EACH (remark, remarks) {
        if (remark->effect == EFFECT_NOTE)
            continue;
        Digest name = digest_id(digest_mix(digest_mix(remark->code, 0), remark->detail),
                                NAMED(remark->partner));
        name = digest_text(digest_text(name, remark->reason), remark->text);
        name = digest_text(name, remark->type ? remark->type->name : NULL);
        Digest value = digest_mix(0, remark->count);
        EACH (place, remark->places)
            value += digest_id(digest_id(0, NAMED(place->hardware)), NAMED(place->workload));
        /* A threshold that is loosened further needs its reason anew. */
        if (remark->departure)
            value = digest_threshold(value, &remark->departure->own, remark->rule);
        DiffFact fact = {remark->effect == EFFECT_EXCEPTION ? FACT_EXCEPTION : FACT_OBSTACLE,
                         .variant = remark->candidate, .metric = remark->metric,
                         .reason = remark->reason, .is_override = remark->code == CODE_OVERRIDDEN};
        KeyedFact *entry = add(sheet, fact, name, value);
        entry->judgement = judgement;
        entry->remark = remark;
    }
}

static void word_remark(Arena *arena, DiffFact *fact, const Judgement *judgement,
                        const Remark *remark) {
    static const char *const effects[] = {
        [EFFECT_EXCEPTION] = "exception", [EFFECT_OPEN] = "open", [EFFECT_FAILS] = "failure"};
    fact->subject = fact->variant ? arena_concat(arena, fact->variant->name.label, ", ",
                                                 effects[remark->effect], NULL)
                                  : effects[remark->effect];
    fact->text = remark_text(arena, judgement, remark);
}

static void add_decision(FactSheet *sheet, const CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    const char *text = candidate->not_chosen ? "not chosen" : verdict_name(variant->decision);
    if (text)
        add_worded(sheet,
                   (DiffFact){FACT_DECISION,
                              arena_concat(sheet->arena, variant->name.label, ", decision", NULL),
                              text, .variant = variant},
                   NULL);
}

static FactSheet describe_study(Arena *arena, const Judgement *judgement) {
    FactSheet sheet = new_sheet(arena);
    if (!judgement)
        return sheet;
    const Study *study = judgement->study;
    add_source(&sheet, study->root);
    add_worded(&sheet, (DiffFact){FACT_RECIPE, "the baseline", .text = study->baseline->name.id},
               NULL);
    EACH (variant, study->variants) {
        add_format(&sheet, study, variant, "weights");
        add_format(&sheet, study, variant, "activations");
    }
    EACH (hardware, study->hardware)
        add_software(&sheet, hardware);
    EACH (candidate, judgement->candidates) {
        add_decision(&sheet, candidate);
        add_remarks(&sheet, judgement, candidate->remarks);
        EACH (result, candidate->rules)
            add_rule(&sheet, result);
    }
    EACH (metric, study->metrics) {
        DigestScale scale = digest_scale(metric);
        EACH (group, metric->groups)
            add_measurements(&sheet, group, scale);
    }
    add_remarks(&sheet, judgement, judgement->remarks);
    return sheet;
}

/* `other` is the same fact on the other side, or NULL. Where units differ, each names its own. */
static const DiffFact *in_words(Arena *arena, KeyedFact *entry, const KeyedFact *other) {
    if (!entry)
        return NULL;
    if (entry->cell)
        word_figure(arena, &entry->fact, entry->rule, entry->cell);
    else if (entry->rule)
        word_rule(arena, &entry->fact, entry->rule);
    else if (entry->remark)
        word_remark(arena, &entry->fact, entry->judgement, entry->remark);
    else if (entry->series.count)
        word_measurement(arena, &entry->fact, entry->series);
    DiffFact *fact = &entry->fact;
    bool is_gain = entry->rule ? entry->rule->rule->type->of_gains
                               : entry->series.count && entry->series.items[0]->value.over;
    if (other && fact->metric && !is_gain && !entry->remark &&
        g_strcmp0(fact->metric->unit, other->fact.metric->unit) != 0)
        fact->text = figure_heading(arena, fact->text, fact->metric);
    return fact;
}

static bool is_same(const KeyedFact *old, const KeyedFact *now) {
    bool is_format = now->fact.kind == FACT_RECIPE && now->fact.variant;
    return old->value == now->value ||
           (is_format && diff_is_same_format(old->fact.text, now->fact.text));
}

static void add_change(Arena *arena, Changes *changes, KeyedFact *old, KeyedFact *now) {
    const DiffFact *before = in_words(arena, old, now), *after = in_words(arena, now, old);
    *LIST_PUSH(arena, *changes) = (Change){before, after, after ? after : before};
}

static Changes compare(FactSheet before, FactSheet after) {
    Changes changes = {0};
    for (FactKind kind = 0; kind < FACT_KINDS; kind++) {
        EACH (entry, after.entries) {
            KeyedFact *old = (*entry)->fact.kind == kind ? find(&before, (*entry)->key) : *entry;
            if (!old || !is_same(old, *entry))
                add_change(after.arena, &changes, old, *entry);
        }
        EACH (old, before.entries)
            if ((*old)->fact.kind == kind && !find(&after, (*old)->key))
                add_change(after.arena, &changes, *old, NULL);
    }
    return changes;
}

const CandidateResult *diff_find_candidate(const Judgement *judgement, const Variant *variant) {
    size_t count = judgement ? judgement->candidates.count : 0;
    /* Candidates mostly keep their order, after a baseline and perhaps a floor. */
    size_t start = variant->name.index - MIN(variant->name.index, 2);
    for (size_t i = 0; i < count; i++) {
        const CandidateResult *candidate = &judgement->candidates.items[(start + i) % count];
        if (strcmp(candidate->variant->name.id, variant->name.id) == 0)
            return candidate;
    }
    return NULL;
}

Changes diff_judgements(Arena *arena, const Judgement *before, const Judgement *after) {
    return compare(describe_study(arena, before), describe_study(arena, after));
}

static FactSheet describe_policy(Arena *arena, const Policy *policy) {
    FactSheet sheet = new_sheet(arena);
    add_settings(&sheet, FACT_THRESHOLD, "", policy->root);
    /* The first entry that matches counts. */
    Words order = {.arena = arena};
    NODE_EACH_PAIR (pair, node_get(policy->root, "formats"))
        words_add(&order, pair->key->text);
    if (order.count > 1)
        add_worded(&sheet,
                   (DiffFact){FACT_THRESHOLD, "the order of formats",
                              .text = words_join(&order, ", ", ", ")},
                   NULL);
    return sheet;
}

Changes diff_policies(Arena *arena, const Policy *before, const Policy *after) {
    return compare(describe_policy(arena, before), describe_policy(arena, after));
}

const char *diff_describe(Arena *arena, const Change *change) {
    const DiffFact *fact = change->fact;
    if (change->before && change->after)
        return arena_printf(arena, "%s: %s → %s", fact->subject, change->before->text, fact->text);
    return arena_printf(arena, "%s (%s): %s", fact->subject, change->after ? "new" : "gone",
                        fact->text);
}
