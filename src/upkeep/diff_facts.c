#include "upkeep/diff_facts.h"

#include "report/wording/wording.h"
#include "study/policy.h"
#include "study/threshold.h"

#include <math.h>
#include <stdlib.h>

/* Nine digits leave out what a change of unit does to the last bits. */
#define DIGITS "%.9g"

typedef struct {
    Arena *arena;
    Facts facts;
    GHashTable *index_of; /* from a key to its place in `facts`, plus one */
} Sheet;

static Sheet new_sheet(Arena *arena) {
    return (Sheet){arena,
                   {0},
                   arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                               (GDestroyNotify)g_hash_table_unref)};
}

static const Fact *find(const Sheet *sheet, const char *key) {
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(sheet->index_of, key));
    return place ? &sheet->facts.items[place - 1] : NULL;
}

static const char *id_of(const Named *named) {
    return named ? named->id : "";
}

/* `fact.key` need only tell it from others of its kind, variant, metric and cell. */
static void add(Sheet *sheet, Fact fact) {
    fact.key =
        arena_printf(sheet->arena, "%d/%s/%s/%s/%s/%s", fact.kind, id_of(NAMED(fact.variant)),
                     id_of(NAMED(fact.metric)), id_of(NAMED(fact.cell.hardware)),
                     id_of(NAMED(fact.cell.workload)), fact.key ? fact.key : "");
    /* Two rules may be alike. They pair up in written order. */
    if (find(sheet, fact.key)) {
        const char *first = fact.key;
        for (size_t n = 2; find(sheet, fact.key); n++)
            fact.key = arena_printf(sheet->arena, "%s/%zu", first, n);
    }
    fact.value = fact.value ? fact.value : fact.text;
    if (fact.kind != FACT_FIGURE && fact.kind != FACT_MEASUREMENT)
        fact.number = NAN;
    *LIST_PUSH(sheet->arena, sheet->facts) = fact;
    g_hash_table_insert(sheet->index_of, (char *)fact.key, GSIZE_TO_POINTER(sheet->facts.count));
}

static void add_software(Sheet *sheet, const Hardware *hardware) {
    Fact fact = {FACT_SOFTWARE, .cell.hardware = hardware, .text = hardware->device,
                 .subject = arena_concat(sheet->arena, "the device of ", hardware->name.id, NULL)};
    add(sheet, fact);
    NODE_EACH_PAIR (pair, hardware->software) {
        fact.key = pair->key->text;
        fact.subject = arena_concat(sheet->arena, pair->key->text, " on ", hardware->device, NULL);
        if ((fact.text = node_text(pair->value)))
            add(sheet, fact);
    }
}

static const char *list_ids(Arena *arena, Selection selection) {
    Words ids = {.arena = arena};
    EACH (named, selection)
        words_add(&ids, (*named)->id);
    return words_join(&ids, " ", " ");
}

static void add_thresholds(Sheet *sheet, const RuleResult *result) {
    static const char *const modes[] = {"cells", "proof"};
    Arena *arena = sheet->arena;
    const Rule *rule = result->rule;
    const Thresholds *set = result->thresholds;
    const Threshold *by_key[] = {[THRESHOLD_MIN] = &set->min,
                                 [THRESHOLD_TOLERANCE] = &set->tolerance,
                                 [THRESHOLD_LIMIT] = &set->limit,
                                 [THRESHOLD_BUILDS] = &set->builds};
    Words texts = {.arena = arena};
    GString *value = arena_string(arena);
    for (ThresholdKey key = 0; key < G_N_ELEMENTS(by_key); key++) {
        const Threshold *threshold = by_key[key];
        if (threshold->origin == FROM_NOWHERE)
            continue;
        words_add(&texts, arena_concat(arena, threshold_key_name(key), " ", threshold->text, NULL));
        /* A min of 1.1 is one of 1.10x, but a tolerance of 1 is not one of 1%. */
        g_string_append_printf(value, "%d %d " DIGITS " ", key,
                               key == THRESHOLD_MIN ? 0 : threshold->kind, threshold->amount);
    }
    size_t plain = texts.count;
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        const Node *mode = node_get(rule->node, modes[i]);
        if (node_text(mode) && !word_is(mode, "all"))
            words_add(&texts, arena_concat(arena, modes[i], " ", mode->text, NULL));
    }
    if (rule->hardware.count)
        words_add(&texts, arena_concat(arena, "on ", list_ids(arena, rule->hardware), NULL));
    if (rule->workloads.count)
        words_add(&texts, arena_concat(arena, "for ", list_ids(arena, rule->workloads), NULL));
    if (result->against->role != ROLE_BASELINE)
        words_add(&texts, arena_concat(arena, "against ", result->against->name.id, NULL));
    for (size_t i = plain; i < texts.count; i++)
        g_string_append(value, texts.items[i]);
    add(sheet, (Fact){FACT_THRESHOLD, rule->type->name, value->str,
                      arena_printf(arena, "%s, %s rule on %s", result->candidate->name.label,
                                   rule->type->name, rule->metric->name.label),
                      texts.count ? words_join(&texts, ", ", ", ") : "no threshold",
                      .variant = result->candidate, .metric = rule->metric});
}

static void add_figure(Sheet *sheet, const RuleResult *result, const CellResult *cell) {
    Arena *arena = sheet->arena;
    const Rule *rule = result->rule;
    CellFigures figures = figure_cell(arena, result, cell);
    const char *text = figures.value ? figures.value : figures.instead;
    if (!text)
        return;
    add(sheet,
        (Fact){
            FACT_FIGURE, arena_concat(arena, rule->type->name, " ", result->against->name.id, NULL),
            arena_printf(arena, DIGITS " " DIGITS " " DIGITS, cell->value, cell->low, cell->high),
            arena_concat(arena, result->candidate->name.label, ", ",
                         wording_of(rule)->heading(arena, rule->metric),
                         cell_phrase(arena, cell->cell), NULL),
            figures.interval ? arena_printf(arena, "%s (%s)", text, figures.interval) : text,
            result->candidate, rule->metric, cell->cell, cell->value, result_name(cell->result),
            false});
}

static void add_candidate(Sheet *sheet, const CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    if (variant->decision != VERDICT_NONE)
        add(sheet,
            (Fact){FACT_DECISION,
                   .subject = arena_concat(sheet->arena, variant->name.label, ", decision", NULL),
                   .text = verdict_name(variant->decision), .variant = variant,
                   .is_decision = true});
    EACH (result, candidate->rules) {
        add_thresholds(sheet, result);
        EACH (cell, result->cells)
            add_figure(sheet, result, cell);
    }
}

static const char *value_key(Arena *arena, const Value *value) {
    if (value->form == VALUE_TEXT)
        return value->text;
    double sum = 0;
    for (size_t i = 0; i < value->sample_count; i++)
        sum += value->samples[i];
    return arena_printf(arena, DIGITS " " DIGITS " " DIGITS " " DIGITS " %zu %d %s", value->centre,
                        value->low, value->high, sum, value->sample_count,
                        value->form == VALUE_BOUND ? 1 + value->is_below : 0,
                        id_of(NAMED(value->over)));
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void add_measurement(Sheet *sheet, const Group *group, Series series) {
    Arena *arena = sheet->arena;
    const Measurement *least = series.items[0], *most = least;
    Words keys = {.arena = arena};
    EACH (each, series) {
        words_add(&keys, value_key(arena, &(*each)->value));
        least = (*each)->value.centre < least->value.centre ? *each : least;
        most = (*each)->value.centre > most->value.centre ? *each : most;
    }
    qsort(keys.items, keys.count, sizeof *keys.items, compare_texts);
    const char *text = figure_range(arena, figure_value(arena, least), figure_value(arena, most));
    const Variant *variant = least->row->variant;
    add(sheet,
        (Fact){FACT_MEASUREMENT, NULL, words_join(&keys, ";", ";"),
               arena_concat(arena, variant->name.label, ", ",
                            figure_heading(arena, group->metric->name.label, group->metric),
                            cell_phrase(arena, group->cell), NULL),
               series.count > 1 ? arena_printf(arena, "%s in %zu rows", text, series.count) : text,
               variant, group->metric, group->cell, series.count == 1 ? least->value.centre : NAN,
               NULL, false});
}

static void add_measurements(Sheet *sheet, const Group *group) {
    for (size_t i = 0; i < group->all.count;) {
        Series series = group_series(group, group->all.items[i]->row->variant);
        add_measurement(sheet, group, series);
        i += series.count;
    }
}

static void replace_label(GString *text, const Named *named) {
    g_string_replace(text, named->label, named->id, 0);
}

static void add_exception(Sheet *sheet, const Study *study, const Exception *exception) {
    GString *key = g_string_append(arena_string(sheet->arena), exception->what);
    EACH (variant, study->variants)
        replace_label(key, &variant->name);
    EACH (metric, study->metrics)
        replace_label(key, &metric->name);
    EACH (hardware, study->hardware)
        replace_label(key, &hardware->name);
    EACH (workload, study->workloads)
        replace_label(key, &workload->name);
    add(sheet, (Fact){FACT_EXCEPTION, key->str, exception->code,
                      arena_concat(sheet->arena, "exception ", exception->code, NULL),
                      exception->what, .is_decision = strcmp(exception->code, "overridden") == 0});
}

static Sheet describe_study(Arena *arena, const Judgement *judgement) {
    const Study *study = judgement->study;
    Sheet sheet = new_sheet(arena);
    EACH (hardware, study->hardware)
        add_software(&sheet, hardware);
    EACH (candidate, judgement->candidates)
        add_candidate(&sheet, candidate);
    EACH (metric, study->metrics)
        EACH (group, metric->groups)
            add_measurements(&sheet, group);
    EACH (exception, judgement->exceptions)
        add_exception(&sheet, study, exception);
    return sheet;
}

static Changes compare(Sheet before, Sheet after) {
    Changes changes = {0};
    for (FactKind kind = 0; kind <= FACT_EXCEPTION; kind++) {
        EACH (fact, after.facts) {
            const Fact *old = fact->kind == kind ? find(&before, fact->key) : fact;
            if (!old || strcmp(old->value, fact->value) != 0)
                *LIST_PUSH(after.arena, changes) = (Change){old, fact};
        }
        EACH (old, before.facts)
            if (old->kind == kind && !find(&after, old->key))
                *LIST_PUSH(after.arena, changes) = (Change){old, NULL};
    }
    return changes;
}

Changes diff_judgements(Arena *arena, const Judgement *before, const Judgement *after) {
    return compare(describe_study(arena, before), describe_study(arena, after));
}

static void add_settings(Sheet *sheet, const char *name, const Node *node) {
    static const char *const of_layout[] = {"format", "records", "readme", "plot", "pr", NULL};
    Words items = {.arena = sheet->arena};
    NODE_EACH_PAIR (pair, node)
        if (name || !g_strv_contains(of_layout, pair->key->text))
            add_settings(sheet,
                         name ? arena_concat(sheet->arena, name, ".", pair->key->text, NULL)
                              : pair->key->text,
                         pair->value);
    NODE_EACH_ITEM (item, node)
        if (node_text(item))
            words_add(&items, item->text);
        else
            add_settings(sheet, name, item);
    const char *text = items.count ? words_join(&items, ", ", ", ") : node_text(node);
    if (text)
        add(sheet, (Fact){FACT_THRESHOLD, name, .subject = name, .text = text});
}

Changes diff_policies(Arena *arena, const Policy *before, const Policy *after) {
    Sheet old = new_sheet(arena), new = new_sheet(arena);
    add_settings(&old, NULL, before->root);
    add_settings(&new, NULL, after->root);
    return compare(old, new);
}
