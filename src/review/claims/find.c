/* Reads prose sentence by sentence, for its figures and for what they are about.
 *
 * In "1.2x on B200", the name narrows the figure: only values of a device that the sentence names
 * can bear it out. A name does that when it comes earlier in the clause, or later in the same
 * phrase. In doubt nothing is narrowed, so doubt never causes a warning. */
#include "review/private.h"

#include "markdown/markdown.h"

enum { MOST_NAMES = 16 };

typedef struct {
    Arena *arena;
    const Study *study;
    const Vocabulary *vocabulary; /* this and the next are made at the first claim */
    GHashTable *note_cells;
    Claims claims;
    const Node *prose;
    const char *text;    /* in lower case */
    const char *outside; /* the same, without its code */
} Finder;

/* The state within one sentence. */
typedef struct {
    Sentence *sentence;
    ProseToken previous, before_previous; /* "the" and "a" do not count */
    bool in_force[NAME_KINDS];            /* named earlier in the clause */
    size_t first_in_phrase;               /* of the claims */
} ClaimSearch;

static void add_note(Arena *arena, GHashTable *note_cells, const Node *owner, Cell cell) {
    const Node *note = node_get(owner, "note");
    if (!note)
        return;
    /* An alias can give one note to several owners. It is then about no particular cell. */
    cell = g_hash_table_contains(note_cells, note) ? (Cell){0} : cell;
    g_hash_table_insert(note_cells, (void *)note, arena_copy(arena, &cell, sizeof cell));
}

/* Maps the node of each note to the cell of the row, hardware or workload that has it. */
static GHashTable *find_note_cells(Arena *arena, const Study *study) {
    GHashTable *note_cells = arena_table_by(arena, NULL, NULL);
    EACH (hardware, study->hardware)
        add_note(arena, note_cells, hardware->name.node, (Cell){hardware, NULL});
    EACH (workload, study->workloads)
        add_note(arena, note_cells, workload->name.node, (Cell){NULL, workload});
    const Rows tables[] = {study->speed.rows, study->split, study->quality.rows};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        EACH (row, tables[i])
            if (row->note)
                add_note(arena, note_cells, row->node, row->cell);
    return note_cells;
}

static size_t figures_at(const Finder *finder, ProseToken token, StatedFigure figures[2]) {
    const char *at = finder->outside + (token.text - finder->text);
    if (!g_ascii_isdigit(*at))
        return 0;
    /* The end of "1,200" or of ".5" is not a number. */
    if (at > finder->outside &&
        (at[-1] == '.' || (at[-1] == ',' && at - 1 > finder->outside && g_ascii_isdigit(at[-2]))))
        return 0;
    return claim_read_figures(figures, at);
}

static Hedge hedge_of(const ClaimSearch *reader) {
    ProseToken word = reader->previous, before = reader->before_previous;
    if (token_is(word, " than = ")) {
        if (token_is(before, " more better greater higher > "))
            return HEDGE_AT_LEAST;
        return token_is(before, " less worse lower < ") ? HEDGE_AT_MOST : HEDGE_NONE;
    }
    if (token_is(word, " over above least beyond \u2265 ") ||
        (token_is(word, " > ") && before.kind == TOKEN_WORD))
        return HEDGE_AT_LEAST;
    if (token_is(word, " under below most within < \u2264 "))
        return HEDGE_AT_MOST;
    return token_is(word, " about around roughly nearly almost approx approximately ~ \u2248 ")
               ? HEDGE_ABOUT
               : HEDGE_NONE;
}

static Claim *add_claim(Finder *finder, const ClaimSearch *reader, StatedFigure figure,
                        Hedge hedge) {
    Claim *claim = ARENA_NEW(finder->arena, Claim, 1);
    *claim = (Claim){finder->prose, (size_t)(figure.text - finder->outside), figure,
                     .sentence = reader->sentence};
    memcpy(claim->narrowed, reader->in_force, sizeof claim->narrowed);
    claim_interpret(claim, hedge);
    *LIST_PUSH(finder->arena, finder->claims) = claim;
    return claim;
}

static bool read_claims(Finder *finder, ClaimSearch *reader, ProseToken token, const char **rest) {
    StatedFigure figures[2];
    size_t count = figures_at(finder, token, figures);
    if (count == 0)
        return false;
    Hedge hedge = hedge_of(reader);
    reader->sentence->speaks_of_demand |= hedge == HEDGE_AT_LEAST || hedge == HEDGE_AT_MOST;
    Claim *last = add_claim(finder, reader, figures[0], hedge);
    if (count == 2) {
        Claim *first = last;
        last = first->range_end = add_claim(finder, reader, figures[1], hedge);
        last->range_start = first;
    }
    *rest = finder->text + last->offset + last->figure.width;
    return true;
}

static void remember_name(Arena *arena, Sentence *sentence, const Mention *name) {
    EACH (known, sentence->names)
        if (*known == name)
            return;
    if (sentence->names.count < MOST_NAMES)
        *LIST_PUSH(arena, sentence->names) = name;
    else
        sentence->looks_elsewhere = true;
}

static void read_name(Finder *finder, ClaimSearch *reader, const Mention *name) {
    Sentence *sentence = reader->sentence;
    bool is_setting = token_is(reader->previous, " on at for in with under ") &&
                      !token_is(reader->before_previous, " than ");
    bool narrows = name->is_whole && (name->is_distinct || is_setting);
    remember_name(finder->arena, sentence, name);
    for (NameKind kind = 0; kind < NAME_KINDS; kind++) {
        if (name->meanings[kind].count == 0)
            continue;
        sentence->sets_side_by_side[kind] |= sentence->names_kind[kind] || !is_setting;
        sentence->names_kind[kind] = true;
        if (!narrows)
            continue;
        reader->in_force[kind] = true;
        /* From the last back, so that each claim is marked once. */
        for (size_t i = finder->claims.count;
             i > reader->first_in_phrase && !finder->claims.items[i - 1]->narrowed[kind]; i--)
            finder->claims.items[i - 1]->narrowed[kind] = true;
    }
}

static void read_joint(const Finder *finder, ClaimSearch *reader, ProseToken token,
                       const char *rest) {
    bool ends_clause = token_is(token, " ; but so while whereas although though because since ");
    if (!ends_clause && !token_is(token, " , and "))
        return;
    bool has_claims = reader->first_in_phrase < finder->claims.count;
    if (*token.text == ',' && has_claims && token_is(token_next(&rest), " on at for "))
        return;
    if (ends_clause || has_claims)
        memset(reader->in_force, 0, sizeof reader->in_force);
    reader->first_in_phrase = finder->claims.count;
}

static void read_cues(Sentence *sentence, ProseToken word) {
    sentence->looks_elsewhere |=
        token_is(word, " elsewhere other others otherwise else unlike except without rest "
                       "everywhere overall not ");
    sentence->speaks_of_error |=
        token_is(word, " error errors loss distance gap ideal further farther closer ");
    sentence->speaks_of_demand |=
        token_is(word, " need needs needed must require requires required ask asks asked want "
                       "wants wanted allow allows allowed accept accepts threshold bar minimum "
                       "limit tolerance target goal gate rule policy short miss misses missed "
                       "would should may if unless not never ");
}

static void set_note_cell(Sentence *sentence, const Cell *note_cell) {
    const bool *names = sentence->names_kind;
    if (note_cell && !sentence->looks_elsewhere)
        sentence->note_cell =
            (Cell){names[NAME_DEVICE] || names[NAME_STACK] ? NULL : note_cell->hardware,
                   names[NAME_WORKLOAD] ? NULL : note_cell->workload};
}

static void read_sentence(Finder *finder, const char *rest) {
    if (!finder->vocabulary) {
        finder->vocabulary = vocabulary_new(finder->arena, finder->study);
        finder->note_cells = find_note_cells(finder->arena, finder->study);
    }
    ClaimSearch reader = {ARENA_NEW(finder->arena, Sentence, 1),
                          .first_in_phrase = finder->claims.count};
    for (ProseToken token = token_next(&rest);
         token.kind != TOKEN_END && token.kind != TOKEN_SENTENCE; token = token_next(&rest)) {
        if (!read_claims(finder, &reader, token, &rest)) {
            const Mention *name = vocabulary_match(finder->vocabulary, token, &rest);
            if (name)
                read_name(finder, &reader, name);
            read_cues(reader.sentence, token);
            read_joint(finder, &reader, token, rest);
        }
        if (!token_is(token, " the a an ")) {
            reader.before_previous = reader.previous;
            reader.previous = token;
        }
    }
    set_note_cell(reader.sentence, g_hash_table_lookup(finder->note_cells, finder->prose));
}

static void read_prose(Finder *finder, const Node *prose) {
    finder->prose = prose;
    finder->text = lower_case(finder->arena, prose->text);
    finder->outside = markdown_without_code(finder->arena, finder->text);
    for (const char *rest = finder->text; *rest;) {
        const char *start = rest;
        bool has_claim = false;
        StatedFigure figures[2];
        for (ProseToken token = token_next(&rest);
             token.kind != TOKEN_END && token.kind != TOKEN_SENTENCE; token = token_next(&rest))
            has_claim = has_claim || figures_at(finder, token, figures) > 0;
        if (has_claim)
            read_sentence(finder, start);
    }
}

Claims claims_find(Arena *arena, const Study *study) {
    Finder finder = {.arena = arena, .study = study};
    EACH (prose, study->prose)
        if (!prose->speculative && prose_may_claim(prose->node->text))
            read_prose(&finder, prose->node);
    return finder.claims;
}
