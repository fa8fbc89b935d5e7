/* The reasons under a headline: what each rule finds, gathered over candidates and cells. */
#include "report/section/parts.h"

enum { MOST_PLACES_NAMED = 2 };

/* One rule's results for candidates that fare alike. */
typedef LIST_OF(const RuleView *) Alike;

/* Values of different workloads are different things, so a point tells of one. Gains are not. */
static const Workload *workload_told(const RuleResult *rule) {
    return rule->rule->type->of_gains ? NULL : rule->deciding->cell.workload;
}

static bool fare_alike(const RuleResult *first, const RuleResult *other) {
    const CellResult *a = first->deciding, *b = other->deciding;
    if (first->result != other->result || first->against != other->against ||
        a->by_limit != b->by_limit)
        return false;
    if (first->rule->type->of_gains)
        return a->bound == b->bound && (a->high < 1) == (b->high < 1);
    const CellResult *there = reason_cell_at(other, a->cell);
    return a->cell.workload == b->cell.workload ||
           (there && there->gated && there->reason == REASON_BEYOND_BOUND &&
            a->reason == there->reason);
}

static bool is_told(const RuleResult *rule, const CellResult *cell, const Workload *workload) {
    if (cell->result != rule->result || cell->reason == REASON_NON_FINITE)
        return false;
    if (rule->result == RESULT_PASS && (rule->rule->any_cell || rule->rule->type->across_builds))
        return cell == rule->deciding;
    return rule->rule->type->of_gains || cell->cell.workload == workload;
}

/* Without the hardware, if the study has no other. */
static const char *place_phrase(const View *view, Cell cell) {
    cell.hardware = view->study->hardware.count > 1 ? cell.hardware : NULL;
    return cell_phrase(view->arena, cell);
}

/* `told` and `all` are phrases for the places of the cells that are told, and of all. */
static const char *where_told(const View *view, const RuleResult *rule, Sayings told, Sayings all) {
    Words places = {.arena = view->arena};
    if (told.count == all.count)
        return "";
    if (told.count > 1 && workload_told(rule))
        return place_phrase(view, (Cell){NULL, workload_told(rule)});
    if (told.count > MOST_PLACES_NAMED)
        return arena_printf(view->arena, " in %zu of %zu cases", told.count, all.count);
    EACH (place, told)
        words_add(&places, place->text);
    return words_join(&places, "", " and");
}

static Point point_of(const View *view, Alike alike) {
    Arena *arena = view->arena;
    Showing showing = {alike.items[0]->result, .only = NULL};
    Sayings told = {0}, all = {0}, also = {0};
    size_t count = 0;
    EACH (item, alike) {
        const RuleResult *rule = (*item)->result;
        EACH (cell, rule->cells) {
            const CellFigures *figures = &(*item)->cells[cell - rule->cells.items];
            if (!cell->gated || (!cell->own && rule->rule->type->of_gains))
                continue;
            const char *place = place_phrase(view, cell->cell);
            sayings_add(arena, &all, place, "");
            if (cell->result == RESULT_FAIL && cell->cell.workload &&
                !is_told(rule, cell, workload_told(showing.rule)))
                sayings_add(arena, &also, cell->cell.workload->name.label, "");
            if (!is_told(rule, cell, workload_told(showing.rule)))
                continue;
            sayings_add(arena, &told, place, "");
            extent_add(&showing.ends, figures->ends);
            extent_add(&showing.bound, extent_of(cell->bound, figures->bare_bound));
            extent_add(&showing.floor, extent_of(cell->floor, figures->bare_floor));
            showing.only = count++ ? NULL : figures;
        }
    }
    showing.where = where_told(view, showing.rule, told, all);
    Point point = wording_of(showing.rule->rule)->point(arena, &showing);
    Words others = {.arena = arena};
    EACH (workload, also)
        words_add(&others, reason_quoted(arena, workload->text));
    if (others.count && showing.rule->result == RESULT_FAIL)
        point.text = arena_concat(arena, point.text, ". It also fails for ",
                                  reason_some(&others, REASON_MOST_LISTED), NULL);
    return point;
}

/* A remark tells of what is not finite, and the table of a pass with the very limit. */
static bool has_point(const RuleResult *rule, bool with_passes) {
    const CellResult *cell = rule->deciding;
    if (rule->result == RESULT_FAIL)
        return cell->reason != REASON_NON_FINITE;
    return rule->result == RESULT_PASS && with_passes &&
           !(cell->by_limit && cell->value == cell->bound);
}

static void add_bullet(const View *view, Bullets *bullets, Bullet bullet, const Variant *variant) {
    bullet.names.arena = view->arena;
    words_add(&bullet.names, name_in_sentence(view->arena, variant));
    *LIST_PUSH(view->arena, *bullets) = bullet;
}

void bullets_add_rules(const View *view, Bullets *bullets, Candidates candidates,
                       bool with_passes) {
    Arena *arena = view->arena;
    LIST_OF(Alike) *by_rule = arena_alloc(arena, view->study->rules.count, sizeof *by_rule);
    EACH (candidate, candidates)
        EACH (rule, (*candidate)->rules) {
            const RuleResult *result = rule->result;
            if (result->result == RESULT_UNKNOWN && !result->excused && with_passes)
                add_bullet(view, bullets,
                           (Bullet){{GRAVITY_OPEN, "Open",
                                     arena_concat(arena, rule->line.title, " ", rule->unknown.cause,
                                                  *rule->line.figures ? ": " : "",
                                                  rule->line.figures, NULL)},
                                    .cure = rule->unknown.cure},
                           result->candidate);
            if (!has_point(result, with_passes))
                continue;
            Alike *home = NULL;
            EACH (alike, by_rule[result->rule->index])
                home = fare_alike(alike->items[0]->result, result) ? alike : home;
            home = home ? home : LIST_PUSH(arena, by_rule[result->rule->index]);
            *LIST_PUSH(arena, *home) = rule;
        }
    EACH (rule, view->study->rules)
        EACH (alike, by_rule[rule->index]) {
            Bullet bullet = {point_of(view, *alike), .names.arena = arena};
            EACH (item, *alike)
                words_add(&bullet.names, name_in_sentence(arena, (*item)->result->candidate));
            *LIST_PUSH(arena, *bullets) = bullet;
        }
}

void bullets_add_size(const View *view, Bullets *bullets, Candidates candidates) {
    const Metric *size = section_unjudged_size(view);
    if (!size || !figure_is_saving(size))
        return;
    Arena *arena = view->arena;
    const Variant *against = candidates.items[0]->variant->against;
    Bullet bullet = {.names.arena = arena};
    Extent all = {0};
    EACH (candidate, candidates) {
        const Variant *variant = (*candidate)->variant;
        Extent own = {0};
        EACH (group, size->groups)
            if (cell_is_gated(group->cell) && variant_runs_in(variant, group->cell))
                extent_add(&own, view_unjudged(view, group, variant, against).ends);
        if (own.words || !own.low_text || own.low <= 1)
            continue;
        extent_add(&all, own);
        words_add(&bullet.names, name_in_sentence(arena, variant));
    }
    if (!bullet.names.count)
        return;
    bullet.point = (Point){GRAVITY_PASS, "Smaller",
                           arena_printf(arena, "%s is %s than with %s", size->name.label,
                                        extent_text(arena, all), name_in_sentence(arena, against))};
    *LIST_PUSH(arena, *bullets) = bullet;
}

void bullets_add_left_out(const View *view, Bullets *bullets) {
    Arena *arena = view->arena;
    EACH (candidate, view->candidates)
        EACH (rule, candidate->rules) {
            const RuleResult *result = rule->result;
            Words found = {.arena = arena};
            EACH (cell, result->cells) {
                const char *value = rule->cells[cell - result->cells.items].value;
                if (!cell_is_gated(cell->cell) && value && cell_is_judged(cell) &&
                    cell->result != result->result &&
                    !(cell->result == RESULT_FAIL && candidate->result->is_examined))
                    words_add(&found,
                              arena_concat(arena, value, place_phrase(view, cell->cell), NULL));
            }
            if (found.count)
                add_bullet(view, bullets,
                           (Bullet){{GRAVITY_NOTE, "Outside the decision",
                                     arena_printf(arena, "%s %s %s", rule->line.title,
                                                  result->rule->type->of_gains ? "gains" : "is",
                                                  reason_some(&found, REASON_MOST_LISTED))},
                                    .cure = NULL},
                           candidate->variant);
        }
}
