/* How one table's columns fit together: which name the variants, which part the rows, and which
 * are metrics. */
#include "compare/roles.h"

#include "study/unit.h"

void roles_read_columns(PlannedTable *table) {
    table->columns.items = NULL;
    table->columns.count = 0;
    for (size_t i = 0; i < table->sheet.header.count; i++) {
        TableColumn column = column_classify(table->plan, &table->sheet, i);
        *LIST_PUSH(table->plan->arena, table->columns) = column;
        words_add_once(&table->plan->names, column.name);
    }
}

const Node *roles_column_names(const PlannedTable *table, ColumnList columns) {
    Words names = {.arena = table->plan->arena};
    EACH (column, columns)
        words_add(&names, table_column_name(names.arena, &table->sheet, *column));
    return node_of_words(names);
}

/* "Average" and "Speedup" are. "No compression" and "Baseline" are variants. */
static bool is_derived_row(const char *text, size_t column) {
    if (column > 0 || strchr(text, '_'))
        return name_is_only(text, WORD_SUMMARY);
    return name_is_only(text, WORD_SUMMARY | WORD_DERIVED) ||
           (name_has(text, WORD_GAIN) && !strpbrk(text, "+0123456789")) || strstr(text, "\u0394") ||
           strcasestr(text, "speed up") || strcasestr(text, "speed-up") ||
           (name_is_only(text, WORD_DERIVED | WORD_DIFFERENCE | WORD_BASELINE) &&
            name_is_derived(text));
}

/* Derived rows, and those that --ignore names. In a column of nothing but such words, as "mean" and
 * "median" are, they tell rows apart. */
void roles_skip_rows(PlannedTable *table) {
    Plan *plan = table->plan;
    Words skipped = {.arena = plan->arena};
    for (size_t i = 0; i < table->columns.count; i++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        Words derived = {.arena = plan->arena};
        EACH (row, table->sheet.rows) {
            const char *text = row->items[i].text;
            if (!table->columns.items[i].first_text || !*text ||
                !g_hash_table_add(seen, (char *)text))
                continue;
            if (plan_is_said(plan, SAID_IGNORE, text))
                words_add_once(&skipped, text);
            else if (!plan->request->across && is_derived_row(text, i))
                words_add(&derived, text);
        }
        EACH (text, derived)
            if (derived.count < g_hash_table_size(seen))
                words_add_once(&skipped, *text);
    }
    Node *texts = node_put_new(plan->arena, table->source, "skip", NODE_LIST);
    EACH (text, skipped) {
        node_append(plan->arena, texts, node_new_text(plan->arena, *text));
        words_add(&table->left_out, arena_concat(plan->arena, "the row ", *text, NULL));
    }
    if (skipped.count == 0)
        return;
    table_skip_rows(plan->arena, &table->sheet, texts);
    roles_read_columns(table);
}

/* Columns of figures become variants, and those before the first of them name the rows. */
void roles_turn(PlannedTable *table) {
    Arena *arena = table->plan->arena;
    ColumnList variants = {0}, names = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        const TableColumn *column = &table->columns.items[i];
        bool is_dropped = column->is_said
                              ? column->use == USE_IGNORED
                              : column->is_empty || name_is_derived(column->name) ||
                                    (column->changes > 0 && column->changes == column->figures);
        bool is_variant = column->is_said ? column->use == KEY_VARIANT
                                          : i > 0 && column->use != KEY_WORKLOAD &&
                                                (column->is_numeric || column->failure ||
                                                 (column->figures > 0 && variants.count > 0));
        if (!is_dropped && is_variant)
            *LIST_PUSH(arena, variants) = i;
        else if (!is_dropped && (variants.count == 0 || column->is_said))
            *LIST_PUSH(arena, names) = i;
        else
            words_add(&table->left_out, column->name);
    }
    Node *across = node_put_new(arena, table->source, "across", NODE_MAP);
    node_put(arena, across, "variants", roles_column_names(table, variants));
    node_put(arena, across, "names", roles_column_names(table, names));
    table->sheet = table_turn(arena, &table->sheet, variants, names);
    roles_read_columns(table);
    EACH (column, table->columns)
        if (column == table->columns.items)
            column->use = KEY_VARIANT;
        else if (column->use == USE_TEXT)
            column->use = USE_IGNORED;
        else if (column->use == KEY_WORKLOAD && column->is_numeric && !column->is_said)
            column->use = column->better ? USE_METRIC : USE_UNKNOWN;
}

size_t roles_count(const PlannedTable *table, unsigned use) {
    size_t count = 0;
    EACH (column, table->columns)
        count += column->use == use;
    return count;
}

/* An average is derived, where the figures that it is made of stand beside it. */
static void drop_averages(PlannedTable *table) {
    size_t scores = 0;
    EACH (column, table->columns)
        scores += column->use == USE_METRIC && !column->is_speed &&
                  !name_is_only(column->name, WORD_SUMMARY);
    EACH (column, table->columns)
        if (scores > 1 && !column->is_said && !column->is_speed &&
            name_is_only(column->name, WORD_SUMMARY))
            column->use = USE_IGNORED;
}

TableRuns roles_group_rows(PlannedTable *table, Findings *findings) {
    memset(table->keys, 0, sizeof table->keys);
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].use < RUN_KEYS)
            *LIST_PUSH(table->plan->arena, table->keys[table->columns.items[i].use]) = i;
    return table_runs(&table->sheet, table->keys, findings);
}

static Span column_span(const PlannedTable *table, const TableColumn *column) {
    return table->sheet.header.items[column - table->columns.items].span;
}

typedef enum { PARTS_NOTHING, PARTS_SHARED, PARTS_UNSHARED } Parting;

/* Whether the column tells a variant's rows apart, and if so by values that others have too. */
static Parting parting_by(PlannedTable *table, TableColumn *column) {
    Findings ignored = {.arena = table->plan->arena};
    size_t without = roles_group_rows(table, &ignored).count;
    unsigned use = column->use;
    column->use = KEY_WORKLOAD;
    TableRuns runs = roles_group_rows(table, &ignored);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_shared = false;
    EACH (run, runs) {
        const char *workload = run->keys[KEY_WORKLOAD] ? run->keys[KEY_WORKLOAD] : "";
        const char *owner = g_hash_table_lookup(owners, workload);
        is_shared |= owner && g_ascii_strcasecmp(owner, run->keys[KEY_VARIANT]) != 0;
        g_hash_table_insert(owners, (char *)workload, (char *)run->keys[KEY_VARIANT]);
    }
    column->use = use;
    return runs.count == without ? PARTS_NOTHING : is_shared ? PARTS_SHARED : PARTS_UNSHARED;
}

/* A further column of text describes the rows, or parts them into workloads. */
static bool settle_text(PlannedTable *table, TableColumn *column) {
    Plan *plan = table->plan;
    Parting parting = column->is_run_name ? PARTS_NOTHING : parting_by(table, column);
    column->use = parting == PARTS_NOTHING ? USE_IGNORED : KEY_WORKLOAD;
    /* In "Model | Precision" the first column of text is seldom the variant that is meant. */
    if (parting == PARTS_SHARED && !plan->request->said[SAID_VARIANT])
        table->other_variant = column;
    if (parting != PARTS_UNSHARED)
        return true;
    const char *variant = table->columns.items[*table->keys[KEY_VARIANT].items].name;
    const char *more = arena_printf(plan->arena, " --variant %s; or --workload, or --ignore",
                                    shell_word(plan->arena, variant));
    return plan_refuse(plan, CODE_BAD_VALUE, column_span(table, column),
                       plan_command_with(plan, "--variant", column->name, more),
                       "rows of one \"%s\" differ in \"%s\", so they may not be runs of one thing",
                       variant, column->name);
}

/* The first column of text whose values differ. A workload or a device is the last resort. */
static bool choose_variants(PlannedTable *table) {
    Plan *plan = table->plan;
    for (int pass = 0; pass < 3 && roles_count(table, KEY_VARIANT) == 0; pass++)
        EACH (column, table->columns) {
            bool fits = column->use == USE_TEXT
                            ? pass > 0 || !column->is_run_name
                            : pass > 1 && column->use < KEY_BUILD && !column->is_numeric;
            if (fits && column->differs && !column->is_said) {
                column->use = KEY_VARIANT;
                break;
            }
        }
    return roles_count(table, KEY_VARIANT) > 0 ||
           plan_refuse(
               plan, CODE_BAD_ROLE, table->sheet.header.items->span,
               plan_command_with(
                   plan, "--variant", "COLUMN",
                   "; or --across, if the columns are the variants; or add the rows of another"),
               "there is only one variant: no column of text has values that differ");
}

/* Such as "Batch | FP16 (ms) | FP8 (ms)". */
bool roles_seem_across(const PlannedTable *table) {
    const char *first = NULL;
    EACH (column, table->columns) {
        const char *format = (column->use == USE_METRIC || column->use == USE_UNKNOWN) &&
                                     !column->is_said && !strcasestr(column->name, " vs")
                                 ? format_in_name(table->plan->arena, column->name)
                                 : NULL;
        if (format && first && g_ascii_strcasecmp(format, first) != 0)
            return true;
        first = first ? first : format;
    }
    return false;
}

/* One command settles them all, once the user has turned some round. */
static void refuse_unknown_columns(const PlannedTable *table) {
    Plan *plan = table->plan;
    Words names = {.arena = plan->arena}, options = {.arena = plan->arena};
    Span span = {0};
    EACH (column, table->columns)
        if (column->use == USE_UNKNOWN) {
            span = names.count ? span : column_span(table, column);
            words_add(&names,
                      arena_printf(plan->arena, "\"%s\"", text_excerpt(plan->arena, column->name)));
            words_add(&options, shell_word(plan->arena, column->name));
        }
    if (names.count == 0)
        return;
    findings_add(plan->findings, CODE_BAD_VALUE, span, "nothing says which way is better for %s",
                 words_join(&names, ", ", " and "));
    findings_help(
        plan->findings, "say --higher, --lower, --workload or --ignore%s, as in: %s --higher %s",
        plan->request->across || names.count < 2 ? "" : " (or --across, if these are the variants)",
        plan->request->command, words_join(&options, " --higher ", " --higher "));
}

static bool are_columns_clear(const PlannedTable *table) {
    Plan *plan = table->plan;
    Span header = table->sheet.header.items->span;
    if (!plan->request->across && !plan->request->said[SAID_VARIANT] && roles_seem_across(table))
        return plan_refuse(
            plan, CODE_BAD_ROLE, header,
            arena_printf(plan->arena, "%s --across; or name the column of variants with --variant",
                         plan->request->command),
            "the columns seem to be the variants, and the rows the metrics");
    /* The record finds each column by its name, so none may be repeated. */
    EACH (column, table->columns)
        if (column->use == USE_METRIC &&
            !table_find_columns(&(ColumnList){0}, &table->sheet,
                                node_new_text(plan->arena, column->name), plan->findings))
            return false;
    refuse_unknown_columns(table);
    EACH (column, table->columns)
        if (column->use == USE_METRIC && column->first_text)
            plan_refuse(plan, CODE_BAD_VALUE, column->first_text->span,
                        plan_command_with(plan, "--ignore", column->name,
                                          "; or write a number there, or - for not measured"),
                        "\"%s\" is not a number",
                        text_excerpt(plan->arena, column->first_text->text));
        else if (column->failure && !column->is_said && column != table->columns.items)
            plan_refuse(
                plan, CODE_BAD_VALUE, column->failure->span,
                plan_command_with(plan, "--ignore", column->name, ", if that does not matter"),
                "this row's run seems to have failed");
    if (plan->findings->count == 0 && roles_count(table, USE_METRIC) == 0)
        plan_refuse(plan, CODE_NO_VALUE, header,
                    plan_command_with(plan, "--higher", "COLUMN", "; or --lower"),
                    "no column is a metric");
    return plan->findings->count == 0;
}

bool roles_settle(PlannedTable *table) {
    drop_averages(table);
    if (!are_columns_clear(table) || !choose_variants(table))
        return false;
    EACH (column, table->columns)
        if (column->use == USE_TEXT && !settle_text(table, column))
            return false;
    /* A size without a unit, which every variant ran several of, is that of the problem. */
    EACH (column, table->columns)
        if (column->use == USE_METRIC && column->is_size && !column->unit && !column->is_said &&
            parting_by(table, column) == PARTS_SHARED)
            column->use = KEY_WORKLOAD;
    return true;
}
