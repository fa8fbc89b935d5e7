/* Plans a record from tables: which are the variants, and how the columns fit together. */
#include "compare/plan.h"

#include "study/unit.h"

typedef struct {
    Plan *plan;
    HeldTable sheet;
    Node *source;      /* the row's keys that say where the table is, and which way round */
    GHashTable *given; /* the metric and keys of each value in the tables so far */
    const char *title; /* for people */
    LIST_OF(TableColumn) columns;
    ColumnList keys[RUN_KEYS];
    const TableColumn *other_variant;
    Words left_out; /* rows, and the columns that --across leaves behind */
} PlannedTable;

static void read_columns(PlannedTable *table) {
    table->columns.items = NULL;
    table->columns.count = 0;
    for (size_t i = 0; i < table->sheet.header.count; i++) {
        TableColumn column = column_classify(table->plan, &table->sheet, i);
        *LIST_PUSH(table->plan->arena, table->columns) = column;
        words_add_once(&table->plan->names, column.name);
    }
}

static const Node *column_names(const PlannedTable *table, ColumnList columns) {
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
static void skip_rows(PlannedTable *table) {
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
    read_columns(table);
}

/* Columns of figures become variants, and those before the first of them name the rows. */
static void turn(PlannedTable *table) {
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
    node_put(arena, across, "variants", column_names(table, variants));
    node_put(arena, across, "names", column_names(table, names));
    table->sheet = table_turn(arena, &table->sheet, variants, names);
    read_columns(table);
    EACH (column, table->columns)
        if (column == table->columns.items)
            column->use = KEY_VARIANT;
        else if (column->use == USE_TEXT)
            column->use = USE_IGNORED;
        else if (column->use == KEY_WORKLOAD && column->is_numeric && !column->is_said)
            column->use = column->better ? USE_METRIC : USE_UNKNOWN;
}

static size_t count_use(const PlannedTable *table, unsigned use) {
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

static TableRuns group_rows(PlannedTable *table, Findings *findings) {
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
    size_t without = group_rows(table, &ignored).count;
    unsigned use = column->use;
    column->use = KEY_WORKLOAD;
    TableRuns runs = group_rows(table, &ignored);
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
    for (int pass = 0; pass < 3 && count_use(table, KEY_VARIANT) == 0; pass++)
        EACH (column, table->columns) {
            bool fits = column->use == USE_TEXT
                            ? pass > 0 || !column->is_run_name
                            : pass > 1 && column->use < KEY_BUILD && !column->is_numeric;
            if (fits && column->differs && !column->is_said) {
                column->use = KEY_VARIANT;
                break;
            }
        }
    return count_use(table, KEY_VARIANT) > 0 ||
           plan_refuse(
               plan, CODE_BAD_ROLE, table->sheet.header.items->span,
               plan_command_with(
                   plan, "--variant", "COLUMN",
                   "; or --across, if the columns are the variants; or add the rows of another"),
               "there is only one variant: no column of text has values that differ");
}

/* Such as "Batch | FP16 (ms) | FP8 (ms)". */
static bool seems_across(const PlannedTable *table) {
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
    if (!plan->request->across && !plan->request->said[SAID_VARIANT] && seems_across(table))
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
    if (plan->findings->count == 0 && count_use(table, USE_METRIC) == 0)
        plan_refuse(plan, CODE_NO_VALUE, header,
                    plan_command_with(plan, "--higher", "COLUMN", "; or --lower"),
                    "no column is a metric");
    return plan->findings->count == 0;
}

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
        node_put(plan->arena, columns, run_key_names[key], column_names(table, table->keys[key]));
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
    TableRuns runs = group_rows(table, plan->findings);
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
    skip_rows(table);
    if (plan->request->across)
        turn(table);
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
    return count_use(table, USE_METRIC) > 0 ||
           (has_figures && (names_variant || plan->request->across || seems_across(table)));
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
            read_columns(&table);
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
