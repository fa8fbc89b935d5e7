/* The marked blocks of an existing description: checks them, and brings them up to date. */
#include "pr/private.h"

/* More studies that are out of date are only counted. */
enum { MOST_NAMED = 20 };

typedef struct {
    Arena *arena;
    const Outline *outline;
    Regions regions;
} MarkedBody;

/* The block with that cut. It is current if it is so with any. */
static Splice compare_block(const MarkedBody *body, const Pieces *pieces, Piece piece,
                            PieceCut cut) {
    Splice block = pieces_block(pieces, piece, cut);
    splice_compare(&block, body->outline, body->regions, true);
    for (PieceCut any = KEEP_ALL; any < CUTS && block.region && block.state != REGION_CURRENT;
         any++) {
        Splice other = pieces_block(pieces, piece, any);
        splice_compare(&other, body->outline, body->regions, true);
        block.state = other.state == REGION_CURRENT ? REGION_CURRENT : block.state;
    }
    return block;
}

/* The overview, if it stands for the study; else NULL. */
static const Region *overview_of(const MarkedBody *body, const PrStudy *study) {
    return regions_find(body->regions, block_id(study, PIECE_VERDICT))
               ? NULL
               : regions_find(body->regions, OVERVIEW_ID);
}

/* Each of these returns what is wrong, or NULL. */

static const char *find_cover(const MarkedBody *body, const Region *region) {
    const char *cover = html_covering(body->arena, body->outline, region->begin);
    return cover ? arena_printf(body->arena, "line %zu is inside %s", region->begin + 1, cover)
                 : NULL;
}

static const char *find_fault(const MarkedBody *body, const PrStudy *study) {
    Pieces pieces = pieces_render(study);
    const Region *overview = overview_of(body, study);
    if (overview)
        return region_has_line(body->outline, overview, overview_row(&pieces))
                   ? NULL
                   : "its row in the table of studies is missing or differs";
    for (Piece piece = 0; piece < PIECES; piece++) {
        if (!piece_is_block(piece))
            continue;
        Splice block = compare_block(body, &pieces, piece, KEEP_ALL);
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

/* A description on its way to be brought up to date. */
typedef struct {
    MarkedBody body;
    const PrRequest *request;
    Findings *findings;
    Splices blocks;
} Update;

/* These three are false after a finding. */

/* The author decides where the verdict and the results go. The others follow the template. */
static bool add_block(Update *update, const Pieces *pieces, Piece piece, PieceCut cut) {
    const PrTemplate *template = update->request->template;
    const Outline *outline = update->body.outline;
    Splice *block = LIST_PUSH(update->body.arena, update->blocks);
    *block = compare_block(&update->body, pieces, piece, cut);
    if (!block->region && (piece == PIECE_VERDICT || piece == PIECE_RESULTS)) {
        findings_add(update->findings, CODE_BAD_MARKER, (Span){.source = outline->source},
                     "the description has no block marked \"%s\"", block->id);
        findings_help(update->findings,
                      "where it belongs, add the lines <!-- studygate:begin %s --> and <!-- "
                      "studygate:end %s -->; or write a new description, without --update",
                      block->id, block->id);
        return false;
    }
    if (!block->region)
        block->line = description_find_part(outline, template, template->part_of[piece]);
    return true;
}

static bool add_overview(Update *update, PiecesList studies) {
    const MarkedBody *body = &update->body;
    Splice *block = LIST_PUSH(body->arena, update->blocks);
    *block = overview_block(body->arena, studies, update->request->review);
    splice_compare(block, body->outline, body->regions, true);
    const char *other = overview_find_other(body->arena, body->outline, block->region, studies);
    if (!other || update->request->is_complete || update->request->force)
        return true;
    findings_add(update->findings, CODE_BAD_MARKER, (Span){.source = body->outline->source},
                 "the table of studies is written as a whole, and it also has %s",
                 text_excerpt(body->arena, other));
    findings_help(update->findings,
                  "name all its records, or use --since; --force drops the other rows");
    return false;
}

static bool gather_blocks(Update *update, PiecesList studies, PieceCut cut) {
    PiecesList in_overview = {0};
    update->blocks = (Splices){0};
    EACH (pieces, studies) {
        if (overview_of(&update->body, pieces->study)) {
            *LIST_PUSH(update->body.arena, in_overview) = *pieces;
            continue;
        }
        for (Piece piece = 0; piece < PIECES; piece++)
            if (piece_is_block(piece) && !add_block(update, pieces, piece, cut))
                return false;
    }
    return in_overview.count == 0 || add_overview(update, in_overview);
}

static Splices report_edits(const Update *update) {
    const Outline *outline = update->body.outline;
    Splices edited = {0};
    EACH (block, update->blocks) {
        if (block->state != REGION_EDITED || update->request->force)
            continue;
        *LIST_PUSH(update->body.arena, edited) = *block;
        findings_add(update->findings, CODE_EDITED_SECTION,
                     outline_span(outline, outline_line(outline, block->line).start),
                     "the block \"%s\" was edited by hand", block->id);
        findings_help(update->findings,
                      "move that text outside the markers, or into %s; then add --force",
                      block->origin);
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
    const Outline *outline = outline_read(arena, old);
    Update update = {{arena, .outline = outline}, request, .findings = findings};
    if (!regions_read(outline, &update.body.regions, findings))
        return NULL;
    PiecesList studies = {0};
    EACH (study, request->studies)
        *LIST_PUSH(arena, studies) = pieces_render(study);
    for (PieceCut cut = KEEP_ALL; cut < CUTS; cut++) {
        if (!gather_blocks(&update, studies, cut))
            return NULL;
        Splices edited = report_edits(&update);
        const Source *updated =
            splices_apply(arena, outline, edited.count ? edited : update.blocks);
        if (edited.count > 0 || strcmp(updated->text, old->text) == 0)
            return updated;
        if (pr_length(updated->text) <= MOST_CHARACTERS) {
            warn_of_added(update.blocks, old, findings);
            return updated;
        }
    }
    findings_add(findings, CODE_LIMIT, (Span){.source = old},
                 "the rest of the description leaves the results no room within GitHub's limit of "
                 "65,536 characters");
    findings_help(findings, "shorten it, or write a new one, without --update");
    return NULL;
}
