/* The lines of a decision: each remark, and what each rule finds over candidates and cells. */
#include "report/section/private.h"

enum { MOST_PLACES_NAMED = 2 };

static Bullet bullet_on(const View *view, const CandidateView *candidate, Point point,
                        const char *cure) {
    Bullet bullet = {point, {.arena = view->arena}, .cure = cure};
    if (candidate)
        words_add(&bullet.names, name_in_sentence(view->arena, candidate->variant));

    return bullet;
}

/* A remark's gravity and lead, by its code where that says more than its effect. */
static Point classify(const RemarkView *remark) {
    static const struct {
        Code code;
        Effect effect;
        Gravity gravity;
        const char *lead;
    } kinds[] = {{CODE_RUN_FAILED, EFFECT_FAILS, GRAVITY_BROKEN, "Does not run"},
                 {CODE_BEYOND_LIMIT, EFFECT_FAILS, GRAVITY_WORSE, "Beyond a limit"},
                 {CODE_COUNT, EFFECT_FAILS, GRAVITY_BROKEN, "Broken"},
                 {CODE_COUNT, EFFECT_OPEN, GRAVITY_OPEN, "Open"},
                 {CODE_WAIVED, EFFECT_EXCEPTION, GRAVITY_UNCHECKED, "Waived"},
                 {CODE_UNGATED, EFFECT_EXCEPTION, GRAVITY_UNCHECKED, "Left out"},
                 {CODE_NARROWED, EFFECT_EXCEPTION, GRAVITY_UNCHECKED, "Left out"},
                 {CODE_COUNT, EFFECT_EXCEPTION, GRAVITY_ACCEPTED, "Accepted"},
                 {CODE_PARTIAL, EFFECT_NOTE, GRAVITY_UNCHECKED, "Caveat"},
                 {CODE_UNJUDGED, EFFECT_NOTE, GRAVITY_UNCHECKED, "Not judged"},
                 {CODE_FASTER_ALTERNATIVE, EFFECT_NOTE, GRAVITY_UNCHECKED, "Note"}};
    if (remark->detail == DETAIL_DEPARTURE)
        return (Point){GRAVITY_NOTE, "The authors' threshold", remark->text};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].effect == remark->effect &&
            (kinds[i].code == remark->code || kinds[i].code == CODE_COUNT))
            return (Point){kinds[i].gravity, kinds[i].lead, remark->text};
    return (Point){GRAVITY_NOTE, "Note", remark->text};
}

Bullet bullet_of_remark(const View *view, const RemarkView *remark,
                        const CandidateView *candidate) {
    Point point = classify(remark);
    bool is_unchecked = remark->code == CODE_WAIVED;
    EACH (rule, view->study->rules)
        is_unchecked &=
            rule->type != remark->type || (candidate && !rule_judges(rule, candidate->variant));
    if (is_unchecked)
        point = (Point){point.gravity, "Not checked",
                        arena_printf(view->arena, "%s (%s)", remark->type->subject, remark->text)};
    bool is_undecided = candidate && candidate->result->outcome == VERDICT_INCONCLUSIVE;
    Bullet bullet = bullet_on(view, candidate, point, is_undecided ? remark->help : NULL);
    bullet.reason = remark->reason;
    return bullet;
}

/* Values of different workloads are different things, so a point tells of one. Gains are not. */
static const Workload *workload_told(const RuleResult *rule) {
    return rule->rule->type->of_gains ? NULL : rule->deciding->cell.workload;
}

/* The same for results that can share a line. */
static const char *likeness(Arena *arena, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    bool of_gains = rule->rule->type->of_gains;
    return arena_printf(arena, "%zu %d %zu %d %s %s", rule->rule->index, rule->result,
                        rule->against->name.index, of_gains ? cell->high < 1 : cell->by_limit,
                        of_gains ? rule->thresholds->min.text : "",
                        workload_told(rule) ? workload_told(rule)->name.id : "");
}

static bool is_told(const RuleResult *rule, const CellResult *cell) {
    if (cell->result != rule->result || cell->reason == REASON_NON_FINITE)
        return false;
    if (rule->result == RESULT_PASS && (rule->rule->any_cell || rule->rule->type->across_builds))
        return cell == rule->deciding;
    return rule->rule->type->of_gains || cell->cell.workload == workload_told(rule);
}

/* Without the hardware, if the study has no other. */
static const char *place_phrase(const View *view, Cell cell) {
    cell.hardware = view->study->hardware.count > 1 ? cell.hardware : NULL;
    return cell_phrase(view->arena, cell);
}

static Point point_of(const View *view, RuleViews alike) {
    Arena *arena = view->arena;
    const RuleResult *first = alike.items[0]->result;
    Showing showing = {first, .where = ""};
    Words places = {.arena = arena};
    size_t told = 0, all = 0;
    bool fails_elsewhere = false;
    EACH (item, alike) {
        const RuleResult *rule = (*item)->result;
        EACH (cell, rule->cells) {
            if (!cell->gated || (!cell->own && rule->rule->type->of_gains))
                continue;
            all++;
            if (!is_told(rule, cell)) {
                fails_elsewhere |= cell->result == RESULT_FAIL && rule->result == RESULT_FAIL;
                continue;
            }
            const CellFigures *figures = view_cell(view, *item, cell);
            if (places.count <= MOST_PLACES_NAMED)
                words_add_once(&places, place_phrase(view, cell->cell));
            extent_add(&showing.ends, figures->ends);
            extent_add(&showing.bound, extent_of(cell->bound, figures->bare_bound));
            extent_add(&showing.floor, extent_of(cell->floor, figures->bare_floor));
            showing.only = told++ ? NULL : figures;
        }
    }
    if (told < all && places.count > 1 && workload_told(first))
        showing.where = place_phrase(view, (Cell){NULL, workload_told(first)});
    else if (told < all && places.count > MOST_PLACES_NAMED)
        showing.where = arena_printf(arena, " in %zu of %zu cases", told, all);
    else if (told < all)
        showing.where = words_join(&places, "", " and");
    Point point = wording_of(first->rule)->point(arena, &showing);
    point.text =
        arena_concat(arena, point.text, fails_elsewhere ? ". It fails elsewhere too" : "", NULL);
    return point;
}

/* A remark tells of what is not finite, the table of a pass with the very limit, and a doubt of
 * the pass that it questions. */
static bool has_point(const CandidateView *candidate, const RuleResult *rule, bool with_passes) {
    const CellResult *cell = rule->deciding;
    if (rule->result != RESULT_PASS)
        return rule->result == RESULT_FAIL && cell->reason != REASON_NON_FINITE;
    EACH (doubt, candidate->result->remarks)
        if (doubt->key && doubt->rule == rule->rule && doubt->result &&
            doubt->result->value == cell->value &&
            doubt->result->cell.hardware == cell->cell.hardware)
            return false;
    return with_passes && !(cell->by_limit && cell->value == cell->bound);
}

void bullets_add_rules(const View *view, Bullets *bullets, Candidates candidates,
                       bool with_passes) {
    Arena *arena = view->arena;
    KEYED_LIST_OF(RuleViews) groups = {0};
    EACH (candidate, candidates)
        EACH (rule, (*candidate)->rules) {
            const RuleResult *result = rule->result;
            if (result->result == RESULT_UNKNOWN && !result->excused && with_passes) {
                const char *text =
                    arena_concat(arena, rule->line.title, " ", rule->unknown.cause,
                                 *rule->line.figures ? ": " : "", rule->line.figures, NULL);
                *LIST_PUSH(arena, *bullets) = bullet_on(
                    view, *candidate, (Point){GRAVITY_OPEN, "Open", text}, rule->unknown.cure);
            } else if (has_point(*candidate, result, with_passes)) {
                RuleViews *alike = KEYED_ITEM(arena, groups, likeness(arena, result));
                *LIST_PUSH(arena, *alike) = rule;
            }
        }
    EACH (alike, groups) {
        Bullet bullet = bullet_on(view, NULL, point_of(view, *alike), NULL);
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
    Bullet bullet = {{GRAVITY_PASS, "Smaller", NULL}, .names.arena = arena};
    Extent all = {0};
    EACH (candidate, candidates) {
        const Variant *variant = (*candidate)->variant;
        Extent own = {0};
        EACH (group, size->groups)
            if (cell_is_gated(group->cell) && variant_runs_in(variant, group->cell))
                extent_add(&own, view_unjudged(view, group, variant, against)->ends);
        if (own.words || !own.low_text || own.low <= 1)
            continue;
        extent_add(&all, own);
        words_add(&bullet.names, name_in_sentence(arena, variant));
    }
    if (!bullet.names.count)
        return;
    bullet.point.text = figure_gain_clause(arena, size, all.low, extent_text(arena, all), against);
    *LIST_PUSH(arena, *bullets) = bullet;
}

void bullets_add_left_out(const View *view, Bullets *bullets) {
    Arena *arena = view->arena;
    EACH (candidate, view->candidates)
        EACH (rule, candidate->rules) {
            const RuleResult *result = rule->result;
            Words found = {.arena = arena};
            EACH (cell, result->cells)
                if (!cell_is_gated(cell->cell) && cell_is_judged(cell) &&
                    cell->result != result->result && view_cell(view, rule, cell)->value &&
                    !(cell->result == RESULT_FAIL && candidate->result->is_examined))
                    words_add(&found, arena_concat(arena, view_cell(view, rule, cell)->value,
                                                   place_phrase(view, cell->cell), NULL));
            if (!found.count)
                continue;
            const char *text =
                arena_printf(arena, "%s is %s",
                             result->rule->type->of_gains
                                 ? arena_concat(arena, figure_change_title(result->rule->metric),
                                                " in ", rule->line.title, NULL)
                                 : rule->line.title,
                             reason_some(&found, REASON_MOST_LISTED));
            *LIST_PUSH(arena, *bullets) = bullet_on(
                view, candidate, (Point){GRAVITY_NOTE, "Outside the decision", text}, NULL);
        }
}
