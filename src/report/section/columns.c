/* Which metrics the decision's table has, and each variant's figures in them. */
#include "report/section/parts.h"

#include "base/number.h"

bool column_list_has(Selection list, const Named *named) {
    EACH (item, list)
        if (*item == named)
            return true;
    return false;
}

void column_list_add(Arena *arena, Selection *list, const Named *named) {
    if (list->count <= TABLE_MOST_ROWS && !column_list_has(*list, named))
        *LIST_PUSH(arena, *list) = named;
}

static Column *add_column(const View *view, Columns *columns, Column column) {
    size_t count = view->study->variants.count;
    column.rules = arena_alloc(view->arena, count, sizeof *column.rules);
    column.readings = ARENA_NEW(view->arena, Readings, count);
    *LIST_PUSH(view->arena, *columns) = column;
    return &columns->items[columns->count - 1];
}

static void add_rule(const View *view, Columns *columns, const RuleView *worded) {
    const RuleResult *result = worded->result;
    const Rule *rule = result->rule;
    bool has_own_partner = rule->type->of_gains && result->against != result->candidate->against;
    Column wanted = {rule->metric, has_own_partner ? result->against : NULL, rule->mean_cell,
                     .is_judged = true};
    Column *home = NULL;
    EACH (column, *columns)
        if (column->metric == wanted.metric && column->against == wanted.against &&
            column->is_mean == wanted.is_mean)
            home = column;
    home = home ? home : add_column(view, columns, wanted);
    *LIST_PUSH(view->arena, home->rules[result->candidate->name.index]) = worded;
}

const Metric *section_unjudged_size(const View *view) {
    EACH (rule, view->study->rules)
        if (rule->type->of_gains && rule->metric->is_size)
            return NULL;
    EACH (metric, view->study->speed.metrics)
        EACH (group, metric->groups)
            if (metric->is_size && group->all.count && cell_is_gated(group->cell))
                return metric;
    return NULL;
}

static Reading reading_of(const RuleView *rule, const CellResult *cell) {
    return (Reading){cell->cell, cell, &rule->cells[cell - rule->result->cells.items]};
}

/* Of two rules on one value, the stricter is shown. */
static bool is_stricter(const Rule *rule, const CellResult *cell, const CellResult *than) {
    if (!than || cell->result != than->result)
        return !than || cell->result > than->result;
    return rule_better(rule) == BETTER_HIGHER ? cell->bound > than->bound
                                              : cell->bound < than->bound;
}

static void read_groups(const View *view, Column *column, const Variant *variant) {
    size_t index = variant->name.index;
    EACH (group, column->metric->groups) {
        if (!cell_is_gated(group->cell) ||
            (!group_series(group, variant).count && !group_set_aside(group, variant)))
            continue;
        Reading reading = {group->cell, NULL, NULL};
        EACH (rule, column->rules[index]) {
            const CellResult *cell = reason_cell_at((*rule)->result, group->cell);
            if (cell && is_stricter((*rule)->result->rule, cell, reading.result))
                reading = reading_of(*rule, cell);
        }
        if (!reading.result) {
            CellFigures figures = view_unjudged(
                view, group, variant, column->against ? column->against : variant->against);
            reading.figures = arena_copy(view->arena, &figures, sizeof figures);
        }
        /* With no mean of its own to show, it shows the range of its workloads. */
        reading.cell.workload = column->is_mean ? NULL : reading.cell.workload;
        *LIST_PUSH(view->arena, column->readings[index]) = reading;
    }
}

/* The mean of what a candidate is compared with is the floor of its own. */
static void read_means(const View *view, Column *column, const RuleView *rule) {
    Readings *partner = &column->readings[rule->result->against->name.index];
    bool fills_partner = !partner->count && !view->study->floors.count &&
                         rule->result->against->role != ROLE_CANDIDATE;
    EACH (cell, rule->result->cells) {
        if (!cell->gated)
            continue;
        Reading reading = reading_of(rule, cell);
        *LIST_PUSH(view->arena, column->readings[rule->result->candidate->name.index]) = reading;
        CellFigures floor = {.values = extent_of(cell->floor, reading.figures->bare_floor)};
        if (fills_partner && cell->is_mean && reading.figures->bare_floor && !cell->by_limit)
            *LIST_PUSH(view->arena, *partner) =
                (Reading){cell->cell, NULL, arena_copy(view->arena, &floor, sizeof floor)};
    }
}

static void read_column(const View *view, Column *column) {
    EACH (candidate, view->candidates)
        EACH (rule, column->rules[candidate->variant->name.index])
            if (column->is_mean)
                read_means(view, column, *rule);
    EACH (variant, view->study->variants)
        if (!column->is_mean || (!column->readings[variant->name.index].count &&
                                 !column->rules[variant->name.index].count))
            read_groups(view, column, variant);
    EACH (variant, view->study->variants)
        EACH (reading, column->readings[variant->name.index]) {
            const CellFigures *figures = reading->figures;
            column_list_add(view->arena, &column->hardware, NAMED(reading->cell.hardware));
            column_list_add(view->arena, &column->workloads, NAMED(reading->cell.workload));
            column->has_values |=
                figures->values.low_text || figures->values.words || !column->metric->is_speed;
            column->has_intervals |= column->is_judged && figures->interval;
        }
}

static bool is_exact_pass(const Reading *reading) {
    const CellResult *cell = reading->result;
    return cell && cell->result == RESULT_PASS && !cell->own->metric->is_speed &&
           (cell->own->value.of_checks ||
            (cell->by_limit && cell->value == cell->bound && cell->own->value.form != VALUE_BOUND &&
             cell->own->value.low == cell->own->value.high));
}

/* "Non-finite outputs: 0; not checked on B300". NULL unless every figure is an exact pass. */
static const char *as_sentence(const View *view, const Column *column) {
    Arena *arena = view->arena;
    Extent figures = {0};
    Words absent = {.arena = arena}, places = {.arena = arena};
    EACH (candidate, view->candidates) {
        size_t index = candidate->variant->name.index;
        EACH (reading, column->readings[index]) {
            if (!is_exact_pass(reading))
                return NULL;
            extent_add(&figures, reading->figures->values);
        }
        if (!column->readings[index].count) {
            words_add(&absent, name_in_sentence(arena, candidate->variant));
            continue;
        }
        EACH (rule, column->rules[index])
            EACH (cell, (*rule)->result->cells)
                if (cell->gated && !cell->own && places.count <= REASON_MOST_LISTED)
                    words_add_once(&places, cell_phrase(arena, cell->cell));
    }
    if (absent.count == view->candidates.count)
        return NULL;
    if (absent.count)
        words_add(&places,
                  arena_concat(arena, " for ", reason_some(&absent, REASON_MOST_LISTED), NULL));
    return arena_concat(arena, column->metric->name.label, ": ",
                        figure_with_unit(arena, column->metric, extent_text(arena, figures)),
                        ", as required", places.count ? "; not checked" : NULL,
                        words_join(&places, ",", " or"), NULL);
}

static int compare_columns(const void *left, const void *right, void *unused) {
    (void)unused;
    return COMPARE(((const Column *)right)->metric->is_speed,
                   ((const Column *)left)->metric->is_speed);
}

Columns columns_gather(const View *view, Words *sentences) {
    Columns all = {0}, kept = {0};
    EACH (candidate, view->candidates)
        EACH (rule, candidate->rules)
            if (!rule->result->rule->type->across_builds)
                add_rule(view, &all, rule);
    g_qsort_with_data(all.items, (int)all.count, sizeof(Column), compare_columns, NULL);
    const Metric *size = section_unjudged_size(view);
    if (size)
        add_column(view, &all, (Column){.metric = size});
    EACH (column, all) {
        read_column(view, column);
        const char *sentence = as_sentence(view, column);
        if (sentence)
            words_add(sentences, sentence);
        else
            *LIST_PUSH(view->arena, kept) = *column;
    }
    return kept;
}
