/* The study's decision, as one paragraph of fixed clauses. */
#include "base/number.h"
#include "report/section/parts.h"

enum { MOST_NAMED = 3 };

/* A clause, and the candidates of which it is true. */
typedef struct {
    Clause clause;
    const char *markdown; /* the author's words, which follow it; or NULL */
    Selection who;
    bool is_said;
} Claim;

typedef LIST_OF(Claim) Claims;

typedef struct {
    const Section *section;
    Arena *arena;
    size_t total;
    Selection last;        /* the subject of the last sentence, for which a pronoun will do */
    Selection rest;        /* those that do not ship, if some do */
    bool *is_said;         /* by variant: a sentence has been about it */
    const char *predicate; /* of the last sentence */
    Words sentences;
} Paragraph;

static bool are_same(Selection a, Selection b) {
    return a.count && a.count == b.count &&
           memcmp(a.items, b.items, a.count * sizeof(Named *)) == 0;
}

static void claim(Arena *arena, Claims *claims, Clause clause, const char *markdown,
                  const CandidateResult *candidate) {
    Claim *home = NULL;
    EACH (known, *claims)
        if (strcmp(known->clause.singular, clause.singular) == 0 &&
            g_strcmp0(known->markdown, markdown) == 0)
            home = known;
    if (!home) {
        home = LIST_PUSH(arena, *claims);
        *home = (Claim){clause, .markdown = markdown};
    }
    if (!home->who.count || home->who.items[home->who.count - 1] != &candidate->variant->name)
        *LIST_PUSH(arena, home->who) = &candidate->variant->name;
}

static const char *labels(Arena *arena, Selection who) {
    Words names = {.arena = arena};
    EACH (named, who)
        words_add(&names, name_in_sentence(arena, (const Variant *)*named));
    return words_join(&names, ", ", " and ");
}

/* Their labels if they are few, and else their number. NULL for labels. */
static const char *collective(const Paragraph *paragraph, Selection who) {
    const char *count = name_count(paragraph->arena, who.count);
    if (who.count == paragraph->total && who.count > 1)
        return who.count == 2 ? "both variants"
                              : arena_concat(paragraph->arena, "all ", count, " variants", NULL);
    if (are_same(who, paragraph->rest) && who.count > 2)
        return arena_concat(paragraph->arena, "the other ", count, NULL);
    return who.count > MOST_NAMED ? arena_concat(paragraph->arena, count, " variants", NULL) : NULL;
}

static const char *names(const Paragraph *paragraph, Selection who) {
    const char *together = collective(paragraph, who);
    return together ? together : labels(paragraph->arena, who);
}

/* "Both variants", "It" or "Two builds of fp8". A label keeps its own letter case. */
static const char *subject(const Paragraph *paragraph, const Claim *said, bool again) {
    Arena *arena = paragraph->arena;
    bool is_one = said->who.count == 1, repeats = are_same(said->who, paragraph->last);
    const char *opening = said->clause.opening, *together = collective(paragraph, said->who);
    if (opening)
        return name_capital(arena, arena_concat(arena, opening, names(paragraph, said->who), NULL));
    if (repeats)
        return is_one ? "It" : "They";
    if (together && again && said->who.count < paragraph->total)
        return name_capital(
            arena, arena_concat(arena, name_count(arena, said->who.count), " of them", NULL));
    return together ? name_capital(arena, together) : labels(arena, said->who);
}

/* "also loses too much quality", "is also slower". */
static const char *with_also(Arena *arena, const char *clause) {
    static const char *const verbs[] = {"is ", "are ", "was ", "were "};
    int verb = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        verb = g_str_has_prefix(clause, verbs[i]) ? (int)strlen(verbs[i]) : verb;
    return arena_printf(arena, "%.*salso %s", verb, clause, clause + verb);
}

static int compare_claims(const void *left, const void *right, void *unused) {
    (void)unused;
    return COMPARE(((const Claim *)right)->who.count, ((const Claim *)left)->who.count);
}

/* The widest claims come first. Those that are true of the same candidates share a sentence. */
static void say(Paragraph *paragraph, Claims claims) {
    Arena *arena = paragraph->arena;
    g_qsort_with_data(claims.items, (int)claims.count, sizeof(Claim), compare_claims, NULL);
    EACH (first, claims) {
        Words clauses = {.arena = arena};
        for (Claim *other = first; !first->is_said && other < claims.items + claims.count;
             other++) {
            bool joins =
                other == first || (!other->is_said && !first->clause.opening &&
                                   !other->clause.opening && are_same(first->who, other->who));
            if (joins)
                words_add(&clauses,
                          first->who.count == 1 ? other->clause.singular : other->clause.plural);
            other->is_said |= joins && other != first;
        }
        if (!clauses.count)
            continue;
        bool again = true;
        EACH (named, first->who) {
            again &= paragraph->is_said[(*named)->index];
            paragraph->is_said[(*named)->index] = true;
        }
        const char *predicate = words_join(&clauses, ", ", " and ");
        const char *text =
            arena_concat(arena, subject(paragraph, first, again), " ",
                         again || g_strcmp0(first->clause.singular, paragraph->predicate) == 0
                             ? with_also(arena, predicate)
                             : predicate,
                         NULL);
        words_add(&paragraph->sentences, markup_sentence(arena, markup_text(arena, text)));
        paragraph->last = first->who;
        paragraph->predicate = first->clause.singular;
    }
}

static Selection with_outcome(const Section *section, Verdict outcome, bool is_it) {
    Selection who = {0};
    EACH (candidate, section->judgement->candidates)
        if ((candidate->outcome == outcome) == is_it)
            *LIST_PUSH(section->arena, who) = &candidate->variant->name;
    return who;
}

/* "FP8" or "FP8 or NVFP4": the candidates' weights, if no other variant has such. Else NULL. */
static const char *their_formats(const Section *section) {
    Arena *arena = section->arena;
    Words formats = {.arena = arena};
    EACH (candidate, section->judgement->candidates) {
        const char *typed = candidate->variant->format,
                   *name = typed ? name_format(arena, typed) : NULL;
        if (name == typed || formats.count > 2)
            return NULL;
        words_add_once(&formats, arena_strndup(arena, name, strcspn(name, " ")));
    }
    EACH (variant, section->study->variants)
        EACH (format, formats)
            if (variant->role != ROLE_CANDIDATE &&
                g_ascii_strncasecmp(variant->format ? variant->format : variant->name.id, *format,
                                    strlen(*format)) == 0)
                return NULL;
    return formats.count > 2 ? NULL : words_join(&formats, "", " or ");
}

static const char *headline(Paragraph *paragraph) {
    Arena *arena = paragraph->arena;
    const Section *section = paragraph->section;
    Verdict outcome = section->judgement->outcome;
    Selection who = with_outcome(section, outcome, true);
    if (outcome == VERDICT_INCONCLUSIVE)
        return "inconclusive";
    if (outcome == VERDICT_SHIP) {
        paragraph->last = who;
        paragraph->rest = with_outcome(section, outcome, false);
        if (who.count > MOST_NAMED && paragraph->rest.count)
            return arena_printf(arena, "ship %s of the %s variants", name_count(arena, who.count),
                                name_count(arena, paragraph->total));
        return arena_concat(arena, "ship ", names(paragraph, who), NULL);
    }
    if (who.count == 1) {
        paragraph->last = who;
        return arena_concat(arena, "do not ship ", labels(arena, who), NULL);
    }
    const char *format = their_formats(section);
    return arena_concat(arena, "do not ship ",
                        format           ? format
                        : who.count == 2 ? "either variant"
                                         : "any of the variants",
                        NULL);
}

static bool has_failed_run(const CandidateResult *candidate) {
    EACH (row, candidate->variant->rows)
        if ((*row)->failed && !(*row)->set_aside && cell_is_gated((*row)->cell))
            return candidate->failures.count > 0;
    return false;
}

static void claim_faults(const Section *section, Claims *claims, const CandidateResult *candidate) {
    Arena *arena = section->arena;
    bool has_fault = has_failed_run(candidate);
    if (has_fault)
        claim(arena, claims,
              (Clause){"does not build or run", "do not build or run", .opening = NULL}, NULL,
              candidate);
    EACH (rule, candidate->rules)
        if (rule->result == RESULT_FAIL) {
            claim(arena, claims, wording_of(rule->rule)->clause(arena, rule), NULL, candidate);
            has_fault = true;
        }
    EACH (failure, candidate->failures)
        if (!has_fault)
            claim(arena, claims,
                  strstr(*failure, " the policy's limit of ")
                      ? (Clause){"breaks a limit that the project sets",
                                 "break a limit that the project sets", .opening = NULL}
                      : (Clause){"fails a quality check", "fail a quality check", .opening = NULL},
                  NULL, candidate);
}

static void add_both(Words both[2], const char *singular, const char *plural, const char *rest) {
    words_add_once(&both[0], arena_concat(both->arena, singular, rest, NULL));
    words_add_once(&both[1], arena_concat(both->arena, plural, rest, NULL));
}

/* The gaps that no clause covers. Those that differ only in their place are said as one. */
static const char *other_gaps(Arena *arena, const CandidateResult *candidate) {
    Remarks gaps = {0};
    EACH (gap, candidate->other_gaps) {
        bool is_said = false;
        EACH (rule, candidate->rules)
            is_said |= !rule->excused && rule->deciding &&
                       rule->deciding->reason == REASON_SET_ASIDE &&
                       g_str_has_suffix(*gap, rule->deciding->doubted->value.set_aside);
        const char *on = strchr(*gap, ':') ? NULL : strstr(*gap, " on ");
        size_t length = on ? (size_t)(on - *gap) + strlen(" on ") : strlen(*gap);
        if (!is_said)
            remark(arena, &gaps, arena_strndup(arena, *gap, length), *gap + length);
    }
    GString *text = arena_string(arena);
    EACH (gap, gaps)
        g_string_append_printf(text, "%s%s%s", text->len ? "; " : "", gap->text,
                               reason_all(&gap->names));
    /* Layout 1 holds the gate to these words. */
    g_string_replace(text, "no gated hardware is one", "the decision rests on none", 0);
    return text->str;
}

/* "is undecided: it was built only once". Each further cause gets a sentence. */
static Clause doubts(const Section *section, const CandidateResult *candidate) {
    Arena *arena = section->arena;
    Words both[2] = {{.arena = arena}, {.arena = arena}};
    bool has_rows = candidate->variant->rows.count > 0;
    LIST_OF(Clause) clauses = {0};
    EACH (rule, candidate->rules)
        if (has_rows && rule->result == RESULT_UNKNOWN && !rule->excused)
            *LIST_PUSH(arena, clauses) = wording_of(rule->rule)->clause(arena, rule);
    EACH (clause, clauses) {
        Words topics = {.arena = arena};
        EACH (twin, clauses)
            if (twin->topic && strcmp(twin->singular, clause->singular) == 0)
                words_add_once(&topics, twin->topic);
        bool denies = strstr(clause->singular, " not ") || strstr(clause->singular, " no ");
        add_both(both, clause->singular, clause->plural,
                 words_join(&topics, ", ", denies ? " or " : " and "));
    }
    if (!has_rows)
        add_both(both, "was", "were", " not measured");
    else if (candidate->missing_kinds.count)
        add_both(both, "was", "were",
                 arena_concat(arena, " not checked for ",
                              name_missing_kinds(arena, candidate, " or "), NULL));
    EACH (against, candidate->unshipped)
        add_both(both, "is", "are",
                 arena_printf(arena, " compared with %s, which does not ship",
                              name_in_sentence(arena, *against)));
    const char *others = other_gaps(arena, candidate);
    bool is_open = candidate->outcome == VERDICT_INCONCLUSIVE;
    const char *const undecided[] = {"is undecided: ", "are undecided: "},
                      *const unproven[] = {"lacks evidence: ", "lack evidence: "},
                      *const pronouns[] = {"it ", "they "};
    const char *texts[2];
    for (size_t i = 0; i < 2; i++) {
        GString *text = arena_string(arena);
        /* Of a lone candidate, the headline has said so. */
        if (!both[i].count)
            g_string_append(text, (is_open ? undecided : unproven)[i]);
        else if (is_open && section->judgement->candidates.count > 1)
            g_string_printf(text, "%s%s", undecided[i], pronouns[i]);
        EACH (cause, both[i])
            if (cause == both[i].items)
                g_string_append(text, *cause);
            else
                g_string_append_printf(text, ". %s%s", name_capital(arena, pronouns[i]),
                                       with_also(arena, *cause));
        texts[i] = arena_concat(arena, text->str, both[i].count && *others ? ". Also, " : "",
                                others, NULL);
    }
    return (Clause){texts[0], texts[1], .opening = NULL};
}

static bool is_overridden(const CandidateResult *candidate) {
    return candidate->outcome != candidate->verdict && !candidate->not_chosen;
}

/* With several reasons in the study, those go into the notes. */
static void say_overrides(Paragraph *paragraph, Verdict outcome, bool with_reason) {
    static const char *const openings[] = {NULL, "ship ", "decided against ", "leave "};
    static const char *const endings[] = {NULL, " anyway", "", " undecided"};
    Arena *arena = paragraph->arena;
    Claims claims = {0};
    EACH (candidate, paragraph->section->judgement->candidates) {
        const char *reason = candidate->variant->override;
        if (candidate->outcome == outcome && is_overridden(candidate))
            claim(arena, &claims, (Clause){reason ? "." : ", and give no reason.", .plural = NULL},
                  with_reason ? markup_inline(arena, reason) : NULL, candidate);
    }
    EACH (said, claims) {
        const char *whom = !are_same(said->who, paragraph->last) ? names(paragraph, said->who)
                           : said->who.count == 1                ? "it"
                                                                 : "them";
        const char *text = arena_concat(arena, "The authors ", openings[outcome], whom,
                                        endings[outcome], said->clause.singular, NULL);
        words_add(&paragraph->sentences,
                  arena_concat(arena, markup_text(arena, text),
                               said->markdown ? " Their reason: " : NULL,
                               markup_sentence(arena, said->markdown), NULL));
        paragraph->last = said->who;
    }
}

Remarks section_override_reasons(const Section *section) {
    Remarks reasons = {0};
    EACH (candidate, section->judgement->candidates)
        if (is_overridden(candidate) && candidate->variant->override)
            remark(section->arena, &reasons, candidate->variant->override,
                   name_in_sentence(section->arena, candidate->variant));
    return reasons;
}

static void say_outcome(Paragraph *paragraph, Verdict outcome, bool overridden) {
    const Section *section = paragraph->section;
    Arena *arena = section->arena;
    Claims passes = {0}, faults = {0}, open = {0};
    EACH (candidate, section->judgement->candidates) {
        if (candidate->outcome != outcome || is_overridden(candidate) != overridden)
            continue;
        if (candidate->not_chosen)
            claim(arena, &passes,
                  (Clause){"passes, but was not chosen", "pass, but were not chosen",
                           .opening = NULL},
                  NULL, candidate);
        else if (candidate->verdict == VERDICT_SHIP)
            claim(arena, &passes,
                  (Clause){"meets every requirement", "meet every requirement", .opening = NULL},
                  NULL, candidate);
        else if (candidate->verdict == VERDICT_NO_SHIP)
            claim_faults(section, &faults, candidate);
        else
            claim(arena, &open, doubts(section, candidate), NULL, candidate);
    }
    say(paragraph, passes);
    say(paragraph, faults);
    say(paragraph, open);
}

void section_put_decision(const Section *section, Node *view) {
    Arena *arena = section->arena;
    Paragraph paragraph = {section, arena, section->judgement->candidates.count,
                           .is_said = ARENA_NEW(arena, bool, section->study->variants.count),
                           .sentences.arena = arena};
    words_add(&paragraph.sentences,
              arena_concat(arena, "**Decision: ",
                           markup_text(arena, arena_concat(arena, headline(&paragraph), ".", NULL)),
                           "**", NULL));
    static const Verdict order[] = {VERDICT_SHIP, VERDICT_INCONCLUSIVE, VERDICT_NO_SHIP};
    bool has_one_reason = section_override_reasons(section).count == 1;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        say_outcome(&paragraph, order[i], false);
        say_outcome(&paragraph, order[i], true);
        say_overrides(&paragraph, order[i], has_one_reason);
    }
    node_put_text(arena, view, "decision_text", words_join(&paragraph.sentences, " ", " "));
}
