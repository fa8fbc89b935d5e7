/* Under a table of measurements: runs that failed or are set aside, and the rows' own notes. */
#include "report/section/parts.h"

/* "fp8 (B200, 512 px, job 2)". */
static const char *run_name(const Section *section, const Row *row) {
    Arena *arena = section->arena;
    const Hardware *hardware = row->cell.hardware;
    const char *stack =
        section->stacks[hardware && hardware->name.label == hardware->device ? hardware->name.index
                                                                             : 0];
    const char *name = arena_concat(arena, row->part ? row->part : "", row->part ? " of " : "",
                                    name_in_sentence(arena, row->variant), NULL);
    Words details = {.arena = arena};
    if (hardware && section->study->hardware.count > 1)
        words_add(&details, name_hardware_of(arena, section->stacks, row, stack));
    if (row->cell.workload)
        words_add(&details, name_workload_of(arena, row));
    if (row->job)
        words_add(&details, arena_concat(arena, "job ", row->job, NULL));
    if (row->build)
        words_add(&details, arena_concat(arena, "build ", row->build, NULL));
    return details.count ? arena_printf(arena, "%s (%s)", name, words_join(&details, ", ", ", "))
                         : name;
}

/* A failure that rules a candidate out is told under the decision's table. */
static bool is_told(const Section *section, const Row *row) {
    const CandidateResult *candidate = section->by_variant[row->variant->name.index];
    for (size_t i = 0; candidate && cell_is_gated(row->cell) && i < candidate->failures.count; i++)
        if (g_str_has_suffix(candidate->failures.items[i], row->failed))
            return true;
    return false;
}

static void add_row_notes(const Section *section, Remarks *remarks, Rows rows) {
    Arena *arena = section->arena;
    EACH (row, rows) {
        Words sentences = {.arena = arena};
        if (row->failed && !is_told(section, row))
            words_add(&sentences,
                      markup_sentence(arena, arena_concat(arena, "failed: ",
                                                          markup_text(arena, row->failed), NULL)));

        EACH (own, row->measurements)
            if (own->value.set_aside)
                words_add_once(
                    &sentences,
                    markup_sentence(
                        arena,
                        markup_text(arena,
                                    arena_concat(
                                        arena, row->set_aside ? "the run" : own->metric->name.label,
                                        " is set aside: ", own->value.set_aside, NULL))));
        if (row->note)
            words_add(
                &sentences,
                markup_sentence(arena, arena_concat(arena, sentences.count ? "Note: " : "",
                                                    markup_in_item(arena, row->note, 1), NULL)));
        if (sentences.count && !row->is_repeat)
            remark(arena, remarks, words_join(&sentences, " ", " "), run_name(section, row));
    }
}

Words section_row_notes(const Section *section, Rows rows) {
    Arena *arena = section->arena;
    Remarks remarks = {0};
    add_row_notes(section, &remarks, rows);
    Words notes = remarks_as_items(arena, remarks);
    if (section->most_rows && notes.count > section->most_rows) {
        notes.items[section->most_rows] = "Shortened: the record has more notes.";
        notes.count = section->most_rows + 1;
    }
    return notes;
}
