/* The decision: a headline for each group of candidates with one fate, and its reasons. Also the
 * notes under the table, which hold every remark that no headline has. */
#include "report/section/parts.h"

#include "base/number.h"

enum { MOST_NAMED = 9 };

/* In the order in which they are told. */
typedef enum {
    FATE_SHIPS,
    FATE_SHIPS_BY_EXCEPTION,
    FATE_NOT_CHOSEN,
    FATE_UNDECIDED,
    FATE_UNDECIDED_BY_EXCEPTION,
    FATE_REFUSED_BY_EXCEPTION,
    FATE_REFUSED,
    FATES
} Fate;

typedef struct {
    const View *view;
    GHashTable *reasons;      /* of the accepted doubts that are told */
    Words blocks;             /* of the decision's Markdown */
    Bullets notes;            /* for under the table */
    Bullets exceptions, open; /* told with a headline, and listed again for templates */
} Decision;

static Fate fate_of(const CandidateView *candidate) {
    static const Fate fates[][2] = {{FATES, FATES},
                                    {FATE_SHIPS, FATE_SHIPS_BY_EXCEPTION},
                                    {FATE_REFUSED, FATE_REFUSED_BY_EXCEPTION},
                                    {FATE_UNDECIDED, FATE_UNDECIDED_BY_EXCEPTION}};
    return candidate->result->not_chosen
               ? FATE_NOT_CHOSEN
               : fates[candidate->result->outcome][candidate->is_overridden];
}

/* A remark's gravity and lead, by its code where that says more than its effect. */
static Point classify(const RemarkView *remark) {
    static const struct {
        Code code;
        Effect effect;
        Point point;
    } kinds[] = {{CODE_RUN_FAILED, EFFECT_FAILS, {GRAVITY_BROKEN, "Does not run", NULL}},
                 {CODE_BEYOND_LIMIT, EFFECT_FAILS, {GRAVITY_WORSE, "Beyond a limit", NULL}},
                 {CODE_COUNT, EFFECT_FAILS, {GRAVITY_BROKEN, "Broken", NULL}},
                 {CODE_COUNT, EFFECT_OPEN, {GRAVITY_OPEN, "Open", NULL}},
                 {CODE_WAIVED, EFFECT_EXCEPTION, {GRAVITY_UNCHECKED, "Not checked", NULL}},
                 {CODE_UNGATED, EFFECT_EXCEPTION, {GRAVITY_UNCHECKED, "Left out", NULL}},
                 {CODE_NARROWED, EFFECT_EXCEPTION, {GRAVITY_UNCHECKED, "Left out", NULL}},
                 {CODE_COUNT, EFFECT_EXCEPTION, {GRAVITY_ACCEPTED, "Accepted", NULL}},
                 {CODE_PARTIAL, EFFECT_NOTE, {GRAVITY_UNCHECKED, "Not checked", NULL}},
                 {CODE_UNJUDGED, EFFECT_NOTE, {GRAVITY_UNCHECKED, "Not judged", NULL}},
                 {CODE_FASTER_ALTERNATIVE, EFFECT_NOTE, {GRAVITY_UNCHECKED, "Note", NULL}}};
    if (remark->detail == DETAIL_DEPARTURE)
        return (Point){GRAVITY_NOTE, "The authors' threshold", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].effect == remark->effect &&
            (kinds[i].code == remark->code || kinds[i].code == CODE_COUNT))
            return kinds[i].point;
    return (Point){GRAVITY_NOTE, "Note", NULL};
}

static bool has_rule_of(const View *view, const Variant *variant, const RuleType *type) {
    EACH (rule, view->study->rules)
        if (rule->type == type && (!variant || rule_judges(rule, variant)))
            return true;
    return false;
}

static Bullet bullet_of(const View *view, const RemarkView *remark, const Variant *variant) {
    Arena *arena = view->arena;
    Bullet bullet = {classify(remark), {.arena = arena}, remark->reason, NULL};
    bullet.point.text = remark->text;
    if (remark->code == CODE_WAIVED && has_rule_of(view, variant, remark->type))
        bullet.point.lead = "Accepted";
    else if (remark->code == CODE_WAIVED)
        bullet.point.text = arena_printf(arena, "%s (%s)", remark->type->subject, remark->text);
    if (variant && view->by_variant[variant->name.index]->result->outcome == VERDICT_INCONCLUSIVE)
        bullet.cure = remark->help;
    if (variant)
        words_add(&bullet.names, name_in_sentence(arena, variant));
    return bullet;
}

/* What one reason accepts stands together. */
static int compare_bullets(const void *left, const void *right, void *unused) {
    (void)unused;
    const Bullet *a = left, *b = right;
    int order = COMPARE(a->point.gravity, b->point.gravity);
    return order || a->point.gravity != GRAVITY_ACCEPTED ? order : g_strcmp0(a->reason, b->reason);
}

/* The gravest first, and each once with all the names that it is true of. */
static Bullets merge_bullets(Arena *arena, Bullets bullets) {
    g_qsort_with_data(bullets.items, (int)bullets.count, sizeof(Bullet), compare_bullets, NULL);
    Sayings sayings = {0};
    Bullets merged = {0};
    EACH (bullet, bullets) {
        const char *key =
            arena_concat(arena, bullet->point.text, "\n", bullet->cure ? bullet->cure : "", "\n",
                         bullet->reason, NULL);
        for (size_t i = 0; i < MAX(bullet->names.count, 1); i++)
            sayings_add(arena, &sayings, key, bullet->names.count ? bullet->names.items[i] : "");
        if (sayings.count > merged.count)
            *LIST_PUSH(arena, merged) = *bullet;
    }
    for (size_t i = 0; i < merged.count; i++)
        if (merged.items[i].names.count)
            merged.items[i].names = sayings.items[i].names;
    return merged;
}

/* Markdown. Names are left out where all `everyone` are meant. */
static Words word_bullets(Arena *arena, Bullets bullets, size_t everyone) {
    Words lines = {.arena = arena};
    const char *above = NULL;
    bullets = merge_bullets(arena, bullets);
    EACH (bullet, bullets) {
        const char *whom =
            bullet->names.count && bullet->names.count < everyone
                ? arena_printf(arena, "** (%s): ",
                               markup_text(arena, reason_some(&bullet->names, MOST_NAMED)))
                : ":** ";
        const char *ours =
            arena_concat(arena, bullet->point.text, bullet->cure ? ". To settle it, " : NULL,
                         bullet->cure, NULL);
        bool repeats =
            bullet->point.gravity == GRAVITY_ACCEPTED && g_strcmp0(bullet->reason, above) == 0;
        words_add(
            &lines,
            arena_concat(arena, "**", bullet->point.lead, whom,
                         markup_sentence(arena, markup_text(arena, ours)),
                         !bullet->reason ? NULL
                         : repeats       ? " Same reason."
                                         : " Reason: ",
                         repeats ? NULL
                                 : markup_sentence(arena, markup_in_item(arena, bullet->reason, 1)),
                         NULL));
        above = bullet->reason;
    }
    return lines;
}

static void add_block(Decision *decision, const char *headline, Bullets bullets, size_t everyone) {
    Arena *arena = decision->view->arena;
    words_add(&decision->blocks, headline);
    Words lines = word_bullets(arena, bullets, everyone);
    if (lines.count)
        words_add(&decision->blocks,
                  arena_concat(arena, "- ", words_join(&lines, "\n- ", "\n- "), NULL));
    EACH (bullet, bullets) {
        if (bullet->point.gravity == GRAVITY_OPEN)
            *LIST_PUSH(arena, decision->open) = *bullet;
        else if (bullet->point.gravity > GRAVITY_PASS)
            *LIST_PUSH(arena, decision->exceptions) = *bullet;
    }
}

static const char *headline(const View *view, Candidates group, Fate fate) {
    static const char *const openings[] = {"Ship ",       "Ship ",       "Passes, but not chosen: ",
                                           "Undecided: ", "Undecided: ", "Do not ship ",
                                           "Do not ship "};
    Arena *arena = view->arena;
    const CandidateView *first = group.items[0];
    Words labels = {.arena = arena}, formats = {.arena = arena};
    EACH (candidate, group)
        words_add(&labels, name_in_sentence(arena, (*candidate)->variant));
    size_t with_outcome = 0;
    EACH (candidate, view->candidates)
        with_outcome += candidate->result->outcome == first->result->outcome;
    if (fate == FATE_REFUSED && with_outcome == group.count)
        formats = name_outcome(arena, view->judgement, VERDICT_NO_SHIP);
    Words names = formats.count && formats.count < labels.count ? formats : labels;
    size_t total = names.count;
    names.count = total > MOST_NAMED + 1 ? MOST_NAMED : total;
    const char *whom = reason_list(
        &names, total,
        first->result->outcome == VERDICT_NO_SHIP && fate != FATE_NOT_CHOSEN ? " or " : " and ");
    const char *ours =
        markup_text(arena, arena_concat(arena, openings[fate], whom,
                                        first->is_overridden ? ", by exception:" : ".", NULL));
    const char *reason = first->variant->override;
    return arena_concat(arena, "**", ours, "**", first->is_overridden ? " " : NULL,
                        reason ? markup_sentence(arena, markup_inline(arena, reason))
                               : "the record gives no reason.",
                        NULL);
}

/* Why a candidate is refused needs no more than what fails. A ship is told with its exceptions. */
static void add_remarks(Decision *decision, Bullets *bullets, RemarkViews remarks,
                        const Variant *variant, Gravity lightest) {
    Arena *arena = decision->view->arena;
    EACH (remark, remarks) {
        Bullet bullet = bullet_of(decision->view, remark, variant);
        /* A doubt that a choice of the record accepts has given its reason. */
        bool is_told = !variant && remark->code != CODE_WAIVED && remark->reason &&
                       g_hash_table_contains(decision->reasons, remark->reason);
        bullet.reason = is_told ? NULL : bullet.reason;
        if (remark->key && remark->reason)
            g_hash_table_add(decision->reasons, (char *)remark->reason);
        Bullets *home = bullet.point.gravity <= lightest ? bullets : &decision->notes;
        if (remark->code != CODE_OVERRIDDEN && !remark->is_repeat)
            *LIST_PUSH(arena, *home) = bullet;
    }
}

static void add_group(Decision *decision, Candidates group, Fate fate, bool has_all_ships) {
    const View *view = decision->view;
    bool ships = fate <= FATE_SHIPS_BY_EXCEPTION;
    Gravity lightest = ships                  ? GRAVITY_UNCHECKED
                       : fate == FATE_REFUSED ? GRAVITY_UNSTEADY
                                              : GRAVITY_OPEN;
    Bullets bullets = {0};
    EACH (candidate, group)
        add_remarks(decision, &bullets, (*candidate)->remarks, (*candidate)->variant, lightest);
    bullets_add_rules(view, &bullets, group, fate != FATE_REFUSED);
    if (ships)
        bullets_add_size(view, &bullets, group);
    if (has_all_ships)
        add_remarks(decision, &bullets, view->remarks, NULL, lightest);
    add_block(decision, headline(view, group, fate), bullets, group.count);
}

typedef LIST_OF(Candidates) Groups;

/* Those that are overridden for one reason stand together. */
static void gather_groups(const View *view, Groups by_fate[FATES]) {
    EACH (candidate, view->candidates) {
        Groups *groups = &by_fate[fate_of(candidate)];
        Candidates *home = NULL;
        EACH (group, *groups)
            if (!candidate->is_overridden ||
                g_strcmp0(group->items[0]->variant->override, candidate->variant->override) == 0)
                home = group;
        home = home ? home : LIST_PUSH(view->arena, *groups);
        *LIST_PUSH(view->arena, *home) = candidate;
    }
}

static void put_bullets(const View *view, Node *variables, const char *key, Bullets first,
                        Bullets second) {
    Bullets all = {0};
    EACH (bullet, first)
        *LIST_PUSH(view->arena, all) = *bullet;
    EACH (bullet, second)
        *LIST_PUSH(view->arena, all) = *bullet;
    markup_put_list(view->arena, variables, key,
                    word_bullets(view->arena, all, view->candidates.count));
}

void section_put_decision(const View *view, Node *variables) {
    Arena *arena = view->arena;
    g_autoptr(GHashTable) reasons = g_hash_table_new(g_str_hash, g_str_equal);
    Decision decision = {view, reasons, .blocks.arena = arena};
    Groups by_fate[FATES] = {{0}};
    gather_groups(view, by_fate);
    size_t ship_groups = by_fate[FATE_SHIPS].count + by_fate[FATE_SHIPS_BY_EXCEPTION].count;
    for (Fate fate = 0; fate < FATES; fate++) {
        bool ships = fate <= FATE_SHIPS_BY_EXCEPTION;
        EACH (group, by_fate[fate])
            add_group(&decision, *group, fate, ships && ship_groups == 1);
        if (fate != FATE_SHIPS_BY_EXCEPTION || ship_groups == 1)
            continue;
        Bullets shared = {0};
        add_remarks(&decision, ship_groups ? &shared : &decision.notes, view->remarks, NULL,
                    GRAVITY_UNCHECKED);
        if (shared.count)
            add_block(&decision, "For all that ship:", shared, 0);
    }
    bullets_add_left_out(view, &decision.notes);
    node_put_text(arena, variables, "decision_text", words_join(&decision.blocks, "\n\n", "\n\n"));
    put_bullets(view, variables, "table_notes", decision.notes, (Bullets){0});
    put_bullets(view, variables, "decision_notes", decision.notes, decision.exceptions);
    put_bullets(view, variables, "open", decision.open, (Bullets){0});
    EACH (note, decision.notes)
        if (note->point.gravity <= GRAVITY_UNCHECKED)
            *LIST_PUSH(arena, decision.exceptions) = *note;
    put_bullets(view, variables, "unchecked", decision.open, decision.exceptions);
}
