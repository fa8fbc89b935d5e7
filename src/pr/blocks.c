/* The marked blocks of an existing description: checks them, and brings them up to date. */
#include "pr/private.h"

/* More studies that are out of date are only counted. */
enum { MOST_NAMED = 20 };

typedef struct {
    Arena *arena;
    const Outline *outline;
    Regions regions;
} MarkedBody;

/* Current if it is so whole, or after either cut. */
static Splice compare_block(const MarkedBody *body, const Pieces *pieces, Piece piece) {
    Splice whole = pieces_block(pieces, piece, KEEP_ALL);
    splice_compare(&whole, body->outline, body->regions, true);
    for (Cut cut = CUT_TABLES; cut < CUTS && whole.region && whole.state != REGION_CURRENT; cut++) {
        Splice shorter = pieces_block(pieces, piece, cut);
        splice_compare(&shorter, body->outline, body->regions, true);
        whole.state = shorter.state == REGION_CURRENT ? REGION_CURRENT : whole.state;
    }
    return whole;
}

/* The overview, if it stands for the study; else NULL. */
static const Region *overview_of(const MarkedBody *body, const PrStudy *study) {
    return regions_find(body->regions, block_id(study, PIECE_VERDICT))
               ? NULL
               : regions_find(body->regions, OVERVIEW_ID);
}

/* Each of these three returns what is wrong, or NULL. */

static const char *find_cover(const MarkedBody *body, const Region *region) {
    const char *cover = html_covering(body->arena, body->outline, region->begin);
    return cover ? arena_printf(body->arena, "line %zu is inside %s", region->begin + 1, cover)
                 : NULL;
}

static const char *find_fault_of_row(const MarkedBody *body, const Region *overview,
                                     const Pieces *pieces) {
    g_autoptr(Arena) arena = arena_new();
    const char *row = overview_row(pieces);
    row = text_without_commands(arena, row, row);
    for (size_t i = overview->begin; i < overview->end; i++) {
        char *line = g_strchomp(slice_copy(arena, outline_line(body->outline, i)));
        if (strcmp(text_without_commands(arena, line, line), row) == 0)
            return NULL;
    }
    return "its row in the table of studies is missing or differs";
}

static const char *find_fault_of_blocks(const MarkedBody *body, const Pieces *pieces) {
    for (Piece piece = 0; piece < PIECES; piece++) {
        if (!piece_is_block(piece))
            continue;
        Splice block = compare_block(body, pieces, piece);
        if (!block.region)
            return arena_printf(body->arena, "the block marked \"%s\" is missing", block.id);
        const char *cover = find_cover(body, block.region);
        if (cover || block.state != REGION_CURRENT)
            return cover ? cover : arena_printf(body->arena, "line %zu differs", block.line + 1);
    }
    return NULL;
}

/* Reads the markers, and returns a fault that leaves no study's results in sight, or NULL. */
static const char *read_markers(MarkedBody *body) {
    Findings faults = {.arena = body->arena};
    if (!regions_read(body->outline, &body->regions, &faults))
        return arena_printf(body->arena, "line %u: %s", faults.items[0].span.line,
                            faults.items[0].message);
    const Region *overview = regions_find(body->regions, OVERVIEW_ID);
    if (overview && !region_is_intact(body->outline, overview))
        return "the block marked \"" OVERVIEW_ID "\" was edited";
    return overview ? find_cover(body, overview) : NULL;
}

static const char *find_fault(const MarkedBody *body, const PrStudy *study) {
    Pieces pieces = pieces_render(study);
    const Region *overview = overview_of(body, study);
    return overview ? find_fault_of_row(body, overview, &pieces)
                    : find_fault_of_blocks(body, &pieces);
}

void pr_check_description(const PullRequest *pull_request, const PrTemplate *template,
                          PrStudies studies, Findings *findings) {
    MarkedBody body = {findings->arena,
                       .outline = outline_read(findings->arena, pull_request->body)};
    description_check_parts(body.outline, template, pull_request->draft, findings);
    const char *common = studies.count > 0 ? read_markers(&body) : NULL;
    Span span = {.source = pull_request->body};
    size_t faults = 0;
    EACH (study, studies) {
        const char *fault = common ? common : find_fault(&body, study);
        if (fault && ++faults <= MOST_NAMED)
            findings_add(findings, CODE_BAD_DESCRIPTION, span,
                         "The description does not show the current results of %s (%s); write them "
                         "again with studygate pr body",
                         study->path, fault);
    }
    if (faults > MOST_NAMED)
        findings_add(findings, CODE_BAD_DESCRIPTION, span,
                     "The description lacks the current results of %zu more", faults - MOST_NAMED);
}

typedef struct {
    Splice splice;
    const Pieces *pieces; /* NULL for the overview */
    Piece piece;
} StaleBlock;

typedef LIST_OF(StaleBlock) StaleBlocks;

/* The author decides where the verdict and the results go. The others follow the template. */
static bool place_missing(const MarkedBody *body, const PrTemplate *template, StaleBlock *block,
                          Findings *findings) {
    const char *id = block->splice.id;
    if (block->piece == PIECE_VERDICT || block->piece == PIECE_RESULTS) {
        findings_add(findings, CODE_BAD_MARKER, (Span){.source = body->outline->source},
                     "the description has no block marked \"%s\"", id);
        findings_help(findings,
                      "where it belongs, add the lines <!-- studygate:begin %s --> and <!-- "
                      "studygate:end %s -->; or write a new description, without --update",
                      id, id);
        return false;
    }
    block->splice.line =
        description_find_part(body->outline, template, template->part_of[block->piece]);
    return true;
}

/* Both are false after a finding. */

static bool compare_overview(const MarkedBody *body, const PrRequest *request, PiecesList studies,
                             StaleBlocks *stale, Findings *findings) {
    Splice overview = overview_block(body->arena, studies, request->review);
    splice_compare(&overview, body->outline, body->regions, true);
    const char *other = overview_find_other(body->arena, body->outline, overview.region, studies);
    if (other && !request->is_complete && !request->force) {
        findings_add(findings, CODE_BAD_MARKER, (Span){.source = body->outline->source},
                     "the table of studies is written as a whole, and it also has %s",
                     text_excerpt(body->arena, other));
        findings_help(findings,
                      "name all its records, or use --since; --force drops the other rows");
        return false;
    }
    if (overview.state != REGION_CURRENT)
        *LIST_PUSH(body->arena, *stale) = (StaleBlock){.splice = overview};
    return true;
}

static bool find_stale_blocks(const MarkedBody *body, const PrRequest *request, StaleBlocks *stale,
                              Findings *findings) {
    PiecesList in_overview = {0};
    EACH (study, request->studies) {
        Pieces *pieces = ARENA_NEW(body->arena, Pieces, 1);
        *pieces = pieces_render(study);
        if (overview_of(body, study)) {
            *LIST_PUSH(body->arena, in_overview) = *pieces;
            continue;
        }
        for (Piece piece = 0; piece < PIECES; piece++) {
            if (!piece_is_block(piece))
                continue;
            StaleBlock block = {compare_block(body, pieces, piece), pieces, piece};
            if (!block.splice.region && !place_missing(body, request->template, &block, findings))
                return false;
            if (block.splice.state != REGION_CURRENT)
                *LIST_PUSH(body->arena, *stale) = block;
        }
    }
    return in_overview.count == 0 || compare_overview(body, request, in_overview, stale, findings);
}

static Splices report_edits(const MarkedBody *body, StaleBlocks stale, Findings *findings) {
    Splices edited = {0};
    EACH (block, stale) {
        if (block->splice.state != REGION_EDITED)
            continue;
        *LIST_PUSH(body->arena, edited) = block->splice;
        findings_add(
            findings, CODE_EDITED_SECTION,
            outline_span(body->outline, outline_line(body->outline, block->splice.line).start),
            "the block \"%s\" was edited by hand", block->splice.id);
        findings_help(findings, "move that text outside the markers, or into %s; then add --force",
                      block->splice.origin);
    }
    return edited;
}

static void warn_of_added(Splices splices, const Source *old, Findings *findings) {
    Words ids = {.arena = findings->arena};
    EACH (splice, splices)
        if (splice->state == REGION_ABSENT)
            words_add(&ids, splice->id);
    if (ids.count == 0)
        return;
    findings_add(findings, CODE_ADDED_BLOCK, (Span){.source = old},
                 "blocks that were missing are added: %s", words_join(&ids, ", ", " and "));
    findings_help(findings, "delete any older text beside a new block: that is not kept current");
}

const Source *pr_update(const PrRequest *request, const Source *old, Findings *findings) {
    Arena *arena = findings->arena;
    MarkedBody body = {arena, .outline = outline_read(arena, old)};
    StaleBlocks stale = {0};
    if (!regions_read(body.outline, &body.regions, findings) ||
        !find_stale_blocks(&body, request, &stale, findings))
        return NULL;
    Splices edited = request->force ? (Splices){0} : report_edits(&body, stale, findings);
    if (edited.count > 0 || stale.count == 0)
        return splices_apply(arena, body.outline, edited);
    for (Cut cut = KEEP_ALL; cut < CUTS; cut++) {
        Splices splices = {0};
        EACH (block, stale) {
            if (block->pieces)
                block->splice.text = pieces_block(block->pieces, block->piece, cut).text;
            *LIST_PUSH(arena, splices) = block->splice;
        }
        const Source *updated = splices_apply(arena, body.outline, splices);
        if (pr_length(updated->text) <= MOST_CHARACTERS) {
            warn_of_added(splices, old, findings);
            return updated;
        }
    }
    findings_add(findings, CODE_LIMIT, (Span){.source = old},
                 "the rest of the description leaves the results no room within GitHub's limit of "
                 "65,536 characters");
    findings_help(findings, "shorten it, or write a new one, without --update");
    return NULL;
}
