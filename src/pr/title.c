/* Writes a pull request's title, and checks that one which says "ship" is true. */
#include "pr/private.h"
#include "report/section/section.h"

/* More names, or a longer one, would not make a subject line. */
enum { MOST_NAMES = 3, LONGEST_NAME = 80 };

/* GitHub refuses a longer title. */
enum { LONGEST_TITLE = 256 };

/* As the section's heading has them, but a title is read without the table. So a lone candidate
 * that has only an id such as "cand" goes by its format, and "fp8" is "FP8". */
static Words names_of(Arena *arena, const Judgement *judgement) {
    Words names = name_outcome(arena, judgement, judgement->outcome);
    const Variant *lone =
        judgement->candidates.count == 1 ? judgement->candidates.items->variant : NULL;
    if (lone && lone->format && strcmp(lone->name.label, lone->name.id) == 0 &&
        !strpbrk(lone->name.id, "0123456789"))
        names.items[0] = lone->format;
    EACH (name, names)
        *name = name_format(arena, *name);
    return names;
}

static const char *title_of_one(Arena *arena, const Judgement *judgement) {
    const char *family = judgement->study->family;
    const char *own = node_get_text(node_get(judgement->study->root, "pr"), "title");
    if (own)
        return own;
    Words names = names_of(arena, judgement);
    const char *name = words_join(&names, ", ", " and ");
    bool fits = names.count <= MOST_NAMES && strlen(name) <= LONGEST_NAME && !references_any(name);
    name = fits ? name : "reduced precision";
    if (judgement->outcome == VERDICT_SHIP)
        return arena_printf(arena, "feat(%s): ship %s", family, name);
    if (judgement->outcome == VERDICT_NO_SHIP)
        return arena_printf(arena, "docs(%s): record why %s %s not shipped", family, name,
                            fits && names.count > 1 ? "are" : "is");
    return arena_printf(arena, "docs(%s): record an inconclusive study of %s", family, name);
}

/* If any study ships, only the families of those are named. */
static const char *title_of_many(Arena *arena, PrStudies studies) {
    if (studies.count == 0)
        return "chore: maintain the studies, with no new results";
    size_t shipped = 0;
    EACH (study, studies)
        shipped += study->judgement->outcome == VERDICT_SHIP;
    Words families = {.arena = arena};
    EACH (study, studies)
        if ((!shipped || study->judgement->outcome == VERDICT_SHIP) && families.count <= MOST_NAMES)
            words_add_once(&families, study->judgement->study->family);
    const char *scope = families.count > MOST_NAMES
                            ? ""
                            : arena_printf(arena, "(%s)", words_join(&families, ", ", ", "));
    if (!shipped)
        return arena_printf(arena, "docs%s: record %zu studies, none shipped", scope,
                            studies.count);
    if (shipped == studies.count)
        return arena_printf(arena, "feat%s: record %zu studies, all shipped", scope, shipped);
    return arena_printf(arena, "feat%s: record %zu studies, %zu shipped", scope, studies.count,
                        shipped);
}

const char *pr_title(Arena *arena, PrStudies studies) {
    const char *title = studies.count == 1 ? title_of_one(arena, studies.items->judgement)
                                           : title_of_many(arena, studies);
    GString *line = arena_string(arena);
    text_append_safe(line, g_strstrip(arena_strdup(arena, title)));
    if (g_utf8_strlen(line->str, -1) > LONGEST_TITLE) {
        const char *end = g_utf8_offset_to_pointer(line->str, LONGEST_TITLE - 1);
        /* At the end of a word if there is one, so that no figure is cut into another. */
        const char *space = memrchr(line->str, ' ', (size_t)(end - line->str) + 1);
        end = space && space - line->str > (end - line->str) / 2 ? space : end;
        g_string_append(g_string_truncate(line, (size_t)(end - line->str)), "\u2026");
    }
    return line->str;
}

/* A title is read clause by clause. "no-ship" and "ship-detector" are other words than "ship". */
#define CLAUSE_END "[,;:!?]|\u2013|\u2014|\\.(?:\\s|$)|\\s(?:-+|and|but|so)\\s"
#define WORD(words) "(?<![a-z0-9.+-])(?:" words ")(?![a-z0-9+-]|[._][a-z0-9])"
#define SHIP WORD("ship(?:s|ped|ping)?")
#define NEGATION                                                                                   \
    WORD("no|not|never|none|nothing|neither|nor|cannot|[a-z]+n(?:'|\u2019)t|[dw]ont|cant|without|" \
         "stop(?:s|ped)?|too|whether|against|unable|(?:refus|declin)e[sd]?|reject(?:s|ed)?")
#define NOT_A_CLAIM                                                                                \
    NEGATION ".*" SHIP "|" SHIP "\\W+" WORD("no|none|nothing|neither|no-ship|or|decision|rules?")

static bool mentions(const char *text, const char *name) {
    if (!strcasestr(text, name))
        return false;
    g_autofree char *pattern = g_strdup_printf("(?<!_)" WORD("\\Q%s\\E"), name);
    return text_matches(pattern, text);
}

bool pr_title_names(const char *title, const Study *study) {
    return title && (mentions(title, study->id) || mentions(title, study->family));
}

typedef struct {
    bool says_ship;
    GString *denied; /* the clauses that say otherwise */
} TitleClaim;

static TitleClaim read_claim(Arena *arena, const char *title) {
    TitleClaim claim = {.denied = arena_string(arena)};
    g_auto(GStrv) clauses =
        g_regex_split_simple(CLAUSE_END, title, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    for (char **clause = clauses; *clause; clause++)
        if (text_matches(SHIP, *clause) && !text_matches(NOT_A_CLAIM, *clause))
            claim.says_ship = true;
        else if (text_matches(NEGATION "|no-ship|inconclusive", *clause))
            g_string_append_printf(claim.denied, "%s\n", *clause);
    claim.says_ship &= !text_matches("^\\W*revert", title);
    return claim;
}

/* The study's id or family, if the title says that that ships; else NULL. */
static const char *claimed_name(const char *title, const TitleClaim *claim, const Study *study) {
    const char *name = mentions(title, study->id)       ? study->id
                       : mentions(title, study->family) ? study->family
                                                        : NULL;
    return name && !mentions(claim->denied->str, name) ? name : NULL;
}

/* A family ships if any of its studies does. NULL stands for all. */
static bool any_ships(PrStudies studies, const char *name) {
    EACH (study, studies) {
        const Judgement *judgement = study->judgement;
        if (judgement->outcome == VERDICT_SHIP && (!name || !strcmp(name, judgement->study->id) ||
                                                   !strcmp(name, judgement->study->family)))
            return true;
    }
    return false;
}

/* Whether the title names any of them. */
static bool check_named(const char *title, const TitleClaim *claim, PrStudies studies, Span span,
                        Findings *findings) {
    bool names_one = false;
    EACH (study, studies) {
        const char *name = claimed_name(title, claim, study->judgement->study);
        names_one |= name != NULL;
        if (name && !any_ships(studies, name))
            findings_add(findings, CODE_TITLE_MISMATCH, span, "the title says ship, but %s is %s",
                         study->judgement->study->id, verdict_name(study->judgement->outcome));
    }
    return names_one;
}

void pr_check_title(const char *title, PrStudies changed, PrStudies others, Findings *findings) {
    if (!title)
        return;
    TitleClaim claim = read_claim(findings->arena, title);
    Span span = {.source = source_new(findings->arena, "title", NULL, 0)};
    if (!claim.says_ship || check_named(title, &claim, changed, span, findings) ||
        check_named(title, &claim, others, span, findings) || changed.count == 0 ||
        any_ships(changed, NULL))
        return;
    const Judgement *first = changed.items->judgement;
    findings_add(findings, CODE_TITLE_MISMATCH, span, "the title says ship, but %s is %s%s",
                 first->study->id, verdict_name(first->outcome),
                 changed.count > 1 ? ", and no other changed study ships" : "");
}
