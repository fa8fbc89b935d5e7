/* What one column of a table is, by its cells and its name. It never guesses a direction. */
#include "compare/plan.h"

#include "base/number.h"
#include "document/csv/number.h"
#include "study/figure.h"
#include "study/name.h"
#include "study/unit.h"

/* Arrows and other signs part words too. `*plain` is the text that they point into. */
static Name words_of(const char *name, char **plain) {
    Name words;
    *plain = g_strcanon(g_strdup(name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, ' ');
    name_split(&words, *plain);
    return words;
}

bool name_has(const char *name, unsigned kinds) {
    g_autofree char *plain = NULL;
    Name words = words_of(name, &plain);
    for (size_t i = 0; i < words.count; i++)
        if (known_word(words.words[i].text, words.words[i].length, kinds))
            return true;
    return false;
}

bool name_is_only(const char *name, unsigned kinds) {
    g_autofree char *plain = NULL;
    Name words = words_of(name, &plain);
    for (size_t i = 0; i < words.count; i++)
        if (!known_word(words.words[i].text, words.words[i].length, kinds | WORD_FILLER) &&
            !g_ascii_isdigit(*words.words[i].text))
            return false;
    return name_has(name, kinds);
}

/* In "Time (mean ± std)" the spread is only a part. DROP is a benchmark. */
bool name_is_derived(const char *name) {
    const char *sign = strstr(name + (*name != '\0'), "\u00B1");
    g_autofree char *main = sign ? g_strndup(name, (size_t)(sign - name)) : g_strdup(name);
    return name_has(main, WORD_GAIN | WORD_DERIVED) ||
           text_matches("\u0394|\u00B1|speed[ -]up|^vs\\b\\W*base", main) ||
           (name_is_only(main, WORD_DIFFERENCE | WORD_BASELINE) &&
            name_has(main, WORD_DIFFERENCE) && !strstr(main, "DROP"));
}

const char *format_in_name(Arena *arena, const char *name) {
    if (format_is_known(name))
        return name;
    g_auto(GStrv) words = g_strsplit_set(name, " ()./", -1);
    const char *format = NULL;
    size_t count = 0;
    for (char **word = words; *word; word++)
        if (**word && format_is_known(*word) && ++count)
            format = arena_strdup(arena, *word);
    return count == 1 ? format : NULL;
}

/* What follows the cell's number: "" for none, or its unit. NULL if it is no figure, as "8B" and
 * "4-bit" are not. */
static const char *after_figure(Arena *arena, const char *cell) {
    const char *text = table_figure_text(arena, cell);
    Number number;
    if (number_parse(NULL, text))
        return "";
    g_autoptr(GString) plain = g_string_new(NULL);
    csv_number_normalise(plain, text + strspn(text, "<>= "), (Span){0}, &(NumberHabits){0});
    text = arena_strdup(arena, plain->str);
    if (!number_scan(&number, text))
        return word_is_among(text, strlen(text), " nan inf -inf infinity pass fail ") ? "" : NULL;
    const char *rest = text + number.length;
    /* A count or a range. */
    if (g_str_has_prefix(rest, "..") || (*rest == '/' && g_ascii_isdigit(rest[1])))
        rest += strspn(rest, "./0123456789");
    if (!*rest || *rest == ' ')
        return rest + strspn(rest, " ");
    return figure_is_times_sign(rest) || (strcmp(rest, "B") != 0 && unit_after_number(rest)) ? rest
                                                                                             : NULL;
}

static TableColumn survey(Arena *arena, const HeldTable *sheet, size_t index) {
    TableColumn column = {table_column_name(arena, sheet, index), .is_whole = true};
    const char *first = NULL, *unit = NULL;
    size_t filled = 0;
    EACH (row, sheet->rows) {
        const char *text = table_cell_text(row, index);
        if (!text)
            continue;
        filled++;
        first = first ? first : text;
        column.differs = column.differs || g_ascii_strcasecmp(first, text) != 0;
        const char *rest = after_figure(arena, text);
        if (!rest) {
            column.first_text = column.first_text ? column.first_text : &row->items[index];
            if (!column.failure && known_word(text, strcspn(text, " :(,"), WORD_FAILURE))
                column.failure = &row->items[index];
            continue;
        }
        column.figures++;
        unit = unit || !*rest ? unit : rest;
        const char *fraction = text + strspn(text, "0123456789,");
        column.is_whole = column.is_whole && (!*fraction || strcmp(fraction, ".0") == 0);
        column.has_checks |=
            g_ascii_isalpha(*text) && word_is_among(text, strlen(text), " pass fail ");
        column.has_remarks |= strchr(text, '(') != NULL;
        column.changes += *rest && (figure_is_times_sign(rest) || (*text == '+' && *rest == '%'));
    }
    column.is_empty = filled == 0;
    column.is_numeric = column.figures > 0 && column.figures * 2 >= filled;
    column.unit = unit_in_name(column.name);
    if (!column.unit && unit)
        column.unit = unit_after_number(unit) ? unit_after_number(unit) : unit;
    return column;
}

static Better stated_direction(const char *name) {
    bool higher = text_matches("\u2191|\u2B06|higher is better", name);
    bool lower = text_matches("\u2193|\u2B07|lower is better", name);
    return higher == lower ? BETTER_NONE : higher ? BETTER_HIGHER : BETTER_LOWER;
}

/* What all the known words of the name agree on: "Top-1 error" and "Accuracy loss" give NULL. */
static const KnownMetric *agreed_metric(const char *name, bool *is_disputed) {
    const KnownMetric *found = known_metric(name, strlen(name));
    g_autofree char *plain = NULL;
    Name words = words_of(found ? "" : name, &plain);
    for (size_t i = 0; i < words.count; i++) {
        NameWord word = words.words[i],
                 next = i + 1 < words.count ? words.words[i + 1] : (NameWord){"", 0};
        const KnownMetric *known = NULL;
        for (int joint = 0; !known && joint < 2; joint++) {
            g_autofree char *pair = g_strdup_printf("%.*s%.*s%.*s", (int)word.length, word.text,
                                                    joint, "_", (int)next.length, next.text);
            known = known_metric(pair, strlen(pair));
        }
        known = known ? known : known_metric(word.text, word.length);
        *is_disputed |= known && found && known->better != found->better;
        found = known ? known : found;
    }
    return found;
}

/* Sets the kind and the direction, as far as the unit, the name and an arrow give them. */
static void read_meaning(TableColumn *column) {
    bool is_disputed = name_has(column->name, WORD_DIFFERENCE | WORD_FAULTS) ||
                       g_str_has_prefix(column->name, "1");
    const KnownMetric *known = agreed_metric(column->name, &is_disputed);
    /* The B of "mAP (B)" and "Params (B)" is no byte. */
    if (g_strcmp0(column->unit, "B") == 0 && !strcasestr(column->name, "byte") &&
        !(known && known->kind == KIND_SIZE))
        column->unit = NULL;
    const char *unit = column->unit;
    if (unit_is_rate(unit) || unit_is_time(unit) || unit_is_size(unit)) {
        column->is_speed = true;
        column->is_size = unit_is_size(unit);
        column->better = unit_is_rate(unit) ? BETTER_HIGHER : BETTER_LOWER;
    } else if (known && known->kind <= KIND_SIZE) {
        /* A share of a time, or something for each second, is no time. */
        bool is_of_another =
            g_strcmp0(unit, "%") == 0 ||
            (known->kind != KIND_RATE && text_matches("/|(^|[^a-z])per([^a-z]|$)", column->name));
        column->is_speed = !is_of_another;
        column->is_size = known->kind == KIND_SIZE;
        column->better = is_of_another || is_disputed ? BETTER_NONE : known->better;
    } else if (column->has_checks || (known && !is_disputed)) {
        column->better = column->has_checks ? BETTER_HIGHER : known->better;
    }
    if (stated_direction(column->name))
        column->better = stated_direction(column->name);
}

/* "Batch size" and "Request rate (req/s)" are set, and "Batch latency" is measured. */
static bool is_load(const TableColumn *column) {
    bool is_measured = column->better && (column->unit || !column->is_size);
    return text_matches("^(req(uest)?.)?rate\\W*(req/s|qps)?\\W*$", column->name) ||
           (column->is_whole && !is_measured &&
            (name_has(column->name, WORD_WORKLOAD) || text_matches("^[mnk]$", column->name)));
}

static unsigned use_of_figures(const TableColumn *column, bool is_unnamed) {
    /* Over "0.5 (-0.4)", the brackets of "Accuracy (change)" are about those of the cells. */
    g_autofree char *name =
        g_strndup(column->name, strcspn(column->name, column->has_remarks ? "(" : ""));
    if (name_is_derived(name) || column->changes * 2 >= MAX(column->figures, 1) ||
        name_is_only(name, WORD_NOTE | WORD_RUN) || column->is_run_name ||
        (is_unnamed && column->is_whole))
        return USE_IGNORED;
    if (column->is_speed && column->unit &&
        (name_has(name, WORD_DIFFERENCE | WORD_FAULTS) || strcasestr(name, "error")))
        return USE_IGNORED;
    if (is_load(column))
        return column->differs ? KEY_WORKLOAD : USE_IGNORED;
    return column->better ? USE_METRIC : column->differs ? USE_UNKNOWN : USE_IGNORED;
}

static unsigned use_of_text(const TableColumn *column) {
    const char *name = column->name;
    if (name_is_only(name, WORD_HARDWARE))
        return KEY_HARDWARE;
    if (!column->differs || name_has(name, WORD_NOTE) ||
        (name_is_derived(name) && column->first_text &&
         !g_ascii_isalpha(*column->first_text->text)))
        return USE_IGNORED;
    return name_has(name, WORD_WORKLOAD) ? KEY_WORKLOAD : USE_TEXT;
}

TableColumn column_classify(Plan *plan, const HeldTable *sheet, size_t index) {
    static const unsigned uses[SAID_KINDS] = {KEY_VARIANT, KEY_WORKLOAD, KEY_HARDWARE,
                                              USE_IGNORED, USE_METRIC,   USE_METRIC};
    TableColumn column = survey(plan->arena, sheet, index);
    read_meaning(&column);
    column.is_run_name = strcmp(column.name, "#") == 0 || name_is_only(column.name, WORD_RUN);
    column.is_numeric |= column.better && (column.figures > 0 || (column.unit && !column.is_empty));
    /* A time such as "1m 30s" is refused, and not passed over. A date is no time. */
    column.is_numeric |= column.is_speed && !column.is_size && column.first_text &&
                         text_matches("^\\d(?!\\d*[-/]\\d+[-/])", column.first_text->text);
    /* A "Precision" of FP16 or "4 bit" is no score. */
    column.is_numeric &= !column.first_text || !format_is_known(column.first_text->text);
    column.use =
        column.is_empty ? USE_IGNORED
        : g_ascii_strcasecmp(column.name, "build") == 0 && column.is_whole && column.is_numeric
            ? KEY_BUILD
        : g_ascii_strcasecmp(column.name, "job") == 0 ? KEY_JOB
        : column.is_numeric ? use_of_figures(&column, !*sheet->header.items[index].text)
                            : use_of_text(&column);
    for (Said kind = 0; kind < SAID_KINDS; kind++)
        if (plan_is_said(plan, kind, column.name)) {
            column.use = uses[kind];
            column.is_said = true;
            column.better = kind == SAID_HIGHER ? BETTER_HIGHER : BETTER_LOWER;
        }
    return column;
}
