/* Plans a record from a file's tables: which of them hold results, and their metrics and rows. */
#include "compare/roles.h"

#include "study/unit.h"

/* "Latency" of "Latency (ms) ↓", since reports print the unit and the direction themselves. */
static const char *bare_label(Arena *arena, const TableColumn *column) {
    g_autoptr(GRegex) arrows =
        g_regex_new(" *\\(?[\u2191\u2193\u2B06\u2B07]\\x{FE0F}?\\)?", 0, 0, NULL);
    char *label = arena_adopt(
        arena, g_regex_replace_literal(arrows, column->name, -1, 0, "", 0, NULL), g_free);
    char *bracket = strpbrk(label, "([");
    if (bracket && bracket > label && !strpbrk(bracket + 1, "([,") && unit_in_name(bracket) &&
        strchr(")]", label[strlen(label) - 1]))
        *bracket = '\0';
    return *g_strstrip(label) ? label : column->name;
}

static Declared *declare_metric(Plan *plan, const TableColumn *column) {
    Arena *arena = plan->arena;
    const char *label = bare_label(arena, column);
    /* A row has keys of its own, which no metric may take. */
    bool is_taken =
        word_is_among(label, strlen(label),
                      " variant hardware workload job build builds note failed part file text ");
    const char *id = strchr(label, '/') && column->is_speed && unit_is_rate(label)
                         ? "throughput"
                         : arena_concat(arena, is_taken ? "the " : "", label, NULL);
    Declared *metric = plan_declare(plan, &plan->metrics, column->name, id);
    metric->label = label;
    metric->unit = metric->unit ? metric->unit : column->unit;
    metric->better = column->better;
    metric->is_speed = column->is_speed;
    metric->is_size = column->is_size;
    metric->treatment = column->is_said ? JUDGED_AS_SAID : JUDGED;
    return metric;
}

static const char *declare_key(Plan *plan, Declarations *kind, const char *name) {
    return name ? plan_declare(plan, kind, name, name)->id : NULL;
}

static void add_values(const PlannedTable *table, TableRuns runs, size_t index,
                       const Declared *metric) {
    Plan *plan = table->plan;
    EACH (run, runs) {
        bool has_value = false;
        EACH (row, run->rows)
            has_value = has_value || table_cell_text(*row, index);
        if (!has_value)
            continue;
        const char *variant = run->keys[KEY_VARIANT], *value = metric->id;
        for (RunKey key = 0; key < RUN_KEYS; key++)
            value = arena_concat(plan->arena, value, "\n", run->keys[key], NULL);
        if (!g_hash_table_add(table->given, (char *)value) && plan->findings->count == 0)
            plan_refuse(plan, CODE_DUPLICATE_ROW, run->rows.items[0]->items->span,
                        "add a column that tells the tables apart, such as a workload",
                        "an earlier table has this %s of %s too", metric->label, variant);
        plan_add_value(plan, plan_declare(plan, &plan->variants, variant, variant), metric,
                       declare_key(plan, &plan->hardware, run->keys[KEY_HARDWARE]),
                       declare_key(plan, &plan->workloads, run->keys[KEY_WORKLOAD]),
                       run->keys[KEY_BUILD]);
    }
}

static void add_row(const PlannedTable *table, TableRuns runs, bool is_speed) {
    Plan *plan = table->plan;
    Node *row = node_new(plan->arena, NODE_MAP);
    NODE_EACH_PAIR (pair, table->source)
        node_put(plan->arena, row, pair->key->text, pair->value);
    Node *columns = node_put_new(plan->arena, row, "columns", NODE_MAP);
    for (RunKey key = plan->request->across ? KEY_WORKLOAD : KEY_VARIANT; key < RUN_KEYS; key++)
        node_put(plan->arena, columns, run_key_names[key],
                 roles_column_names(table, table->keys[key]));
    size_t keys = columns->count;
    EACH (column, table->columns)
        if (column->use == USE_METRIC && column->is_speed == is_speed) {
            const Declared *metric = declare_metric(plan, column);
            add_values(table, runs, (size_t)(column - table->columns.items), metric);
            node_put_text(plan->arena, columns, metric->id, column->name);
        }
    if (columns->count > keys)
        *LIST_PUSH(plan->arena, plan->rows[is_speed]) = row;
}

static void describe(const PlannedTable *table) {
    static const char *const meanings[] = {
        "variant", "workload", "hardware",         "build",
        "job",     "ignored",  "higher is better", "lower is better"};
    static const size_t order[] = {0, 1, 2, 3, 4, 6, 7, 5};
    Arena *arena = table->plan->arena;
    Words parts = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        Words names = {.arena = arena};
        EACH (column, table->columns) {
            size_t meaning =
                column->use == USE_METRIC ? RUN_KEYS + column->better : MIN(column->use, RUN_KEYS);
            if (meaning == order[i] && !column->is_empty)
                words_add(&names, table->plan->request->across && meaning == KEY_VARIANT
                                      ? "each column"
                                      : column->name);
        }
        EACH (name, table->left_out)
            if (order[i] == RUN_KEYS)
                words_add(&names, *name);
        if (names.count > 0)
            words_add(&parts, arena_printf(arena, "%s: %s", meanings[order[i]],
                                           words_join(&names, ", ", ", ")));
    }
    words_add(&table->plan->reading,
              arena_printf(arena, "Read %s (%s).", table->title, words_join(&parts, "; ", "; ")));
    if (table->other_variant)
        words_add(&table->plan->reading,
                  arena_printf(arena, "If %s is the variant, add --variant %s.",
                               table->other_variant->name,
                               shell_word(arena, table->other_variant->name)));
}

static bool plan_table(PlannedTable *table) {
    Plan *plan = table->plan;
    if (!roles_settle(table))
        return false;
    TableRuns runs = roles_group_rows(table, plan->findings);
    EACH (run, runs)
        declare_key(plan, &plan->variants, run->keys[KEY_VARIANT]);
    add_row(table, runs, true);
    add_row(table, runs, false);
    describe(table);
    return plan->findings->count == 0;
}

static bool open_table(PlannedTable *table, const Source *source, size_t number, size_t count) {
    Plan *plan = table->plan;
    const HeldTable *sheet = &table->sheet;
    if (!sheet_is_even(sheet, plan->findings))
        return false;
    size_t start = sheet->header.start, end = sheet->rows.items[sheet->rows.count - 1].next;
    table->source = node_new(plan->arena, NODE_MAP);
    plan_point_at(plan, table->source, plan->request->paths, source->text + start, end - start);
    table->title = count > 1        ? arena_printf(plan->arena, "table %zu", number)
                   : plan->is_piped ? "the table"
                                    : source->path;
    if (count > 1 && !plan->is_piped)
        node_put_text(plan->arena, table->source, "table",
                      arena_printf(plan->arena, "%zu", number));
    roles_skip_rows(table);
    if (plan->request->across)
        roles_turn(table);
    return true;
}

/* Among several, a table of versions or of files is none of ours. One with figures that names a
 * variant is, and so it is refused if it cannot be read. */
static bool holds_results(const PlannedTable *table) {
    Plan *plan = table->plan;
    bool names_variant = false, has_figures = false;
    for (size_t i = 0; i <= table->sheet.rows.count; i++)
        EACH (cell, *(i ? &table->sheet.rows.items[i - 1] : &table->sheet.header))
            EACH (variant, plan->variants.all)
                names_variant |=
                    g_ascii_strcasecmp(cell->text, (*variant)->label) == 0 ||
                    (strlen((*variant)->label) > 2 && strcasestr(cell->text, (*variant)->label));
    EACH (column, table->columns)
        has_figures |=
            column->use == USE_UNKNOWN || (column->is_numeric && table->sheet.rows.count == 1);
    return roles_count(table, USE_METRIC) > 0 ||
           (has_figures && (names_variant || plan->request->across || roles_seem_across(table)));
}

static int speed_rank(const Declared *metric) {
    return !metric->is_speed ? 0 : metric->is_size ? 1 : metric->better == BETTER_LOWER ? 2 : 3;
}

/* Rates lead; without one, times; without those, sizes. The rest are watched. */
static void choose_headlines(Plan *plan) {
    Words watched = {.arena = plan->arena};
    int best = 0;
    EACH (metric, plan->metrics.all)
        best = MAX(best, speed_rank(*metric));
    EACH (metric, plan->metrics.all)
        if ((*metric)->is_speed && speed_rank(*metric) < best && (*metric)->treatment == JUDGED) {
            (*metric)->treatment = WATCHED;
            words_add(&watched, (*metric)->label);
        }
    if (watched.count > 0)
        words_add(&plan->reading,
                  arena_printf(plan->arena, "Only watched: %s.", words_join(&watched, ", ", ", ")));
}

bool plan_tables(Plan *plan, const Source *source, HeldTables sheets) {
    size_t chosen = (size_t)plan->request->table;
    Words skipped = {.arena = plan->arena};
    GHashTable *given = arena_table(plan->arena);
    bool *is_read = ARENA_NEW(plan->arena, bool, sheets.count);
    /* The second pass knows the variants. */
    for (size_t at = 0; at < 2 * sheets.count; at++) {
        size_t i = at % sheets.count;
        PlannedTable table = {plan, sheets.items[i], .given = given, .left_out.arena = plan->arena};
        if (is_read[i] || (chosen && chosen != i + 1) || table.sheet.rows.count == 0)
            continue;
        bool is_alone = chosen || sheets.count == 1;
        if (sheet_is_even(&table.sheet, &(Findings){.arena = plan->arena}))
            roles_read_columns(&table);
        is_read[i] = is_alone || table.columns.count == 0 || holds_results(&table);
        if (is_read[i] &&
            (!open_table(&table, source, i + 1, sheets.count) || !plan_table(&table))) {
            Finding *last = &plan->findings->items[plan->findings->count - 1];
            if (!is_alone && last->help)
                last->help =
                    arena_concat(plan->arena, last->help, "; --table N reads only one table", NULL);
            return false;
        }
        if (!is_read[i] && at >= sheets.count)
            words_add(&skipped, arena_printf(plan->arena, "%zu", i + 1));
    }
    if (skipped.count > 0)
        words_add(&plan->reading, arena_printf(plan->arena, "Skipped table %s.",
                                               words_join(&skipped, ", ", " and ")));
    choose_headlines(plan);
    if (plan->variants.all.count > 1)
        return true;
    return plan_refuse(
        plan, plan->variants.all.count ? CODE_BAD_ROLE : CODE_NO_VALUE,
        file_span(plan->arena, source->path),
        sheets.count > 1 ? plan_command_with(plan, "--table", "N", "")
                         : "give a table with a header and a row for each variant, or: "
                           "studygate compare BASE NEW",
        "%s",
        plan->variants.all.count ? "there is only one variant"
        : sheets.count           ? "no table here has results that studygate recognises"
                       : "this is no table, and no output of a tool that studygate knows");
}
