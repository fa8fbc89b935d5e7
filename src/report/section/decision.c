/* The decision: a headline for each group of candidates with one fate, and its reasons. Also the
 * notes under the table, which hold every remark that no headline has. */
#include "report/section/private.h"

#include "base/number.h"

enum { MOST_NAMED = 9 };

typedef struct {
    Verdict outcome;
    bool is_overridden, not_chosen;
    const char *opening;
    Gravity lightest; /* of the remarks under its headline: a refusal needs only what fails */
} Fate;

/* In the order in which they are told. */
static const Fate fates[] = {
    {VERDICT_SHIP, false, false, "Ship ", GRAVITY_UNCHECKED},
    {VERDICT_SHIP, true, false, "Ship ", GRAVITY_UNCHECKED},
    {VERDICT_NO_SHIP, false, true, "Passes, but not chosen: ", GRAVITY_OPEN},
    {VERDICT_INCONCLUSIVE, false, false, "Undecided: ", GRAVITY_OPEN},
    {VERDICT_INCONCLUSIVE, true, false, "Undecided: ", GRAVITY_OPEN},
    {VERDICT_NO_SHIP, true, false, "Do not ship ", GRAVITY_OPEN},
    {VERDICT_NO_SHIP, false, false, "Do not ship ", GRAVITY_UNSTEADY}};

typedef struct {
    const Fate *fate;
    Candidates members;
} Party;

typedef KEYED_LIST_OF(Party) Parties;

typedef struct {
    const View *view;
    Words blocks;        /* of the decision's Markdown */
    Bullets told, notes; /* under a headline, and under the table */
} Decision;

/* What one reason accepts stands together. */
static int compare_bullets(const void *left, const void *right, void *unused) {
    (void)unused;
    const Bullet *a = left, *b = right;
    int order = COMPARE(a->point.gravity, b->point.gravity);
    return order || a->point.gravity != GRAVITY_ACCEPTED ? order : g_strcmp0(a->reason, b->reason);
}

/* Markdown: the gravest first, and each once. Names are left out where all `everyone` are meant. */
static Words word_bullets(Arena *arena, Bullets bullets, size_t everyone) {
    g_qsort_with_data(bullets.items, (int)bullets.count, sizeof(Bullet), compare_bullets, NULL);
    KEYED_LIST_OF(Bullet) merged = {0};
    EACH (bullet, bullets) {
        Bullet *same = KEYED_ITEM(
            arena, merged, arena_concat(arena, bullet->point.text, "\n", bullet->reason, NULL));
        if (!same->point.text)
            *same = (Bullet){bullet->point, {.arena = arena}, bullet->reason, NULL};
        same->cure = same->cure ? same->cure : bullet->cure;
        EACH (name, bullet->names)
            if (!same->names.count || strcmp(same->names.items[same->names.count - 1], *name) != 0)
                words_add(&same->names, *name);
    }
    Words lines = {.arena = arena};
    const char *last_reason = NULL;
    EACH (bullet, merged) {
        const char *whom =
            bullet->names.count && bullet->names.count < everyone
                ? arena_printf(arena, "** (%s): ",
                               markup_text(arena, reason_some(&bullet->names, MOST_NAMED)))
                : ":** ";
        const char *ours =
            arena_concat(arena, bullet->point.text, bullet->cure ? ". To settle it, " : NULL,
                         bullet->cure, NULL);
        bool is_new = bullet->reason && g_strcmp0(bullet->reason, last_reason) != 0;
        last_reason = is_new ? bullet->reason : last_reason;
        words_add(&lines, arena_concat(arena, "**", bullet->point.lead, whom,
                                       markup_sentence(arena, markup_text(arena, ours)),
                                       is_new           ? " Reason: "
                                       : bullet->reason ? " Reason as above."
                                                        : NULL,
                                       is_new ? markup_sentence(
                                                    arena, markup_in_item(arena, bullet->reason, 1))
                                              : NULL,
                                       NULL));
    }
    return lines;
}

/* Appends those of `from` whose gravity is in that range. */
static Bullets with_those(Arena *arena, Bullets to, Bullets from, Gravity first, Gravity last) {
    EACH (bullet, from)
        if (bullet->point.gravity >= first && bullet->point.gravity <= last)
            *LIST_PUSH(arena, to) = *bullet;
    return to;
}

static void add_block(Decision *decision, const char *headline, Bullets bullets, size_t everyone) {
    Arena *arena = decision->view->arena;
    words_add(&decision->blocks, headline);
    Words lines = word_bullets(arena, bullets, everyone);
    if (lines.count)
        words_add(&decision->blocks,
                  arena_concat(arena, "- ", words_join(&lines, "\n- ", "\n- "), NULL));
    decision->told = with_those(arena, decision->told, bullets, GRAVITY_OPEN, GRAVITY_NOTE);
}

static const char *headline(const View *view, const Party *party) {
    Arena *arena = view->arena;
    const Fate *fate = party->fate;
    Words names = {.arena = arena};
    EACH (candidate, party->members)
        words_add(&names, name_in_sentence(arena, (*candidate)->variant));
    bool is_refused = fate->outcome == VERDICT_NO_SHIP && !fate->not_chosen;
    size_t with_outcome = 0;
    EACH (candidate, view->candidates)
        with_outcome += candidate->result->outcome == fate->outcome;
    if (is_refused && with_outcome == names.count) {
        Words formats = name_outcome(arena, view->judgement, fate->outcome);
        names = formats.count < names.count ? formats : names;
    }
    size_t total = names.count;
    names.count = total > MOST_NAMED + 1 ? MOST_NAMED : total;
    const char *ours = arena_concat(arena, fate->opening,
                                    reason_list(&names, total, is_refused ? " or " : " and "),
                                    fate->is_overridden ? ", by exception:" : ".", NULL);
    const char *reason = party->members.items[0]->variant->override;
    return arena_concat(arena, "**", markup_text(arena, ours), "**",
                        fate->is_overridden ? " " : NULL,
                        reason ? markup_sentence(arena, markup_inline(arena, reason))
                               : "the record gives no reason.",
                        NULL);
}

/* What is lighter than `lightest` goes under the table. `candidate` is NULL for the study. */
static void add_remarks(Decision *decision, Bullets *bullets, const CandidateView *candidate,
                        Gravity lightest) {
    RemarkViews remarks = candidate ? candidate->remarks : decision->view->remarks;
    EACH (remark, remarks) {
        Bullet bullet = bullet_of_remark(decision->view, remark, candidate);
        Bullets *home = bullet.point.gravity <= lightest ? bullets : &decision->notes;
        if (remark->code != CODE_OVERRIDDEN && !remark->is_repeat)
            *LIST_PUSH(decision->view->arena, *home) = bullet;
    }
}

static void add_party(Decision *decision, const Party *party, bool has_all_ships) {
    const View *view = decision->view;
    const Fate *fate = party->fate;
    Bullets bullets = {0};
    EACH (candidate, party->members)
        add_remarks(decision, &bullets, *candidate, fate->lightest);
    bullets_add_rules(view, &bullets, party->members, fate->lightest >= GRAVITY_OPEN);
    if (fate->outcome == VERDICT_SHIP)
        bullets_add_size(view, &bullets, party->members);
    if (has_all_ships)
        add_remarks(decision, &bullets, NULL, fate->lightest);
    add_block(decision, headline(view, party), bullets, party->members.count);
}

/* Those that are overridden stand together only if that is for one reason. */
static Parties gather_parties(const View *view) {
    Parties parties = {0};
    for (const Fate *fate = fates; fate < fates + G_N_ELEMENTS(fates); fate++)
        EACH (candidate, view->candidates) {
            if (candidate->result->outcome != fate->outcome ||
                candidate->is_overridden != fate->is_overridden ||
                candidate->result->not_chosen != fate->not_chosen)
                continue;
            const char *reason = fate->is_overridden ? candidate->variant->override : NULL;
            Party *party =
                KEYED_ITEM(view->arena, parties,
                           arena_printf(view->arena, "%td %s", fate - fates, reason ? reason : ""));
            party->fate = fate;
            *LIST_PUSH(view->arena, party->members) = candidate;
        }
    return parties;
}

static void put_bullets(const View *view, Node *variables, const char *key, Bullets bullets) {
    markup_put_list(view->arena, variables, key,
                    word_bullets(view->arena, bullets, view->candidates.count));
}

void section_put_decision(const View *view, Node *variables, bool with_lists) {
    Arena *arena = view->arena;
    Decision decision = {view, .blocks.arena = arena};
    Parties parties = gather_parties(view);
    size_t ships = 0;
    EACH (party, parties)
        ships += party->fate->outcome == VERDICT_SHIP;
    for (size_t i = 0; i < ships; i++)
        add_party(&decision, &parties.items[i], ships == 1);
    Bullets shared = {0};
    if (ships != 1)
        add_remarks(&decision, ships ? &shared : &decision.notes, NULL, GRAVITY_UNCHECKED);
    if (shared.count)
        add_block(&decision, "For all that ship:", shared, 0);
    for (size_t i = ships; i < parties.count; i++)
        add_party(&decision, &parties.items[i], false);
    bullets_add_left_out(view, &decision.notes);
    node_put_text(arena, variables, "decision_text", words_join(&decision.blocks, "\n\n", "\n\n"));
    put_bullets(view, variables, "table_notes", decision.notes);
    if (!with_lists)
        return;
    Bullets open = with_those(arena, (Bullets){0}, decision.told, GRAVITY_OPEN, GRAVITY_OPEN),
            notes =
                with_those(arena, decision.notes, decision.told, GRAVITY_ACCEPTED, GRAVITY_NOTE);
    put_bullets(view, variables, "open", open);
    put_bullets(view, variables, "decision_notes",
                with_those(arena, notes, open, GRAVITY_OPEN, GRAVITY_OPEN));
    put_bullets(view, variables, "unchecked",
                with_those(arena, open, notes, GRAVITY_BROKEN, GRAVITY_UNCHECKED));
}
