#include "pr/validate.h"

#include "markdown/plain.h"
#include "pr/description.h"

static void check_heading(Words *errors, const Part *part, const Passage *passage) {
    Arena *arena = errors->arena;
    const char *kind = part->section ? "subsection" : "section";
    const char *name = part->section
                           ? arena_printf(arena, "%s / %s", part->section->title, part->title)
                           : part->title;
    if (!passage)
        words_add(errors, arena_printf(arena, "Missing required %s: %s", kind, name));
    else if (part->needs_content && !passage->has_content)
        words_add(errors, arena_printf(arena, "Required %s is empty: %s", kind, name));
}

static void check_boxes(Words *errors, const Part *part, const Passage *passage) {
    Arena *arena = errors->arena;
    size_t ticked = 0;
    EACH (option, part->options)
        ticked += passage_has_ticked(passage, markdown_plain_inline(arena, *option));
    if (part->select == SELECT_AT_LEAST_ONE && ticked == 0)
        words_add(errors, arena_printf(arena, "Select at least one %s option", part->title));
    else if (part->select == SELECT_EXACTLY_ONE && ticked != 1)
        words_add(errors, arena_printf(arena, "Select exactly one %s option", part->title));
    else if (part->select == SELECT_CONFIRMATION && ticked < part->options.count)
        words_add(errors, arena_printf(arena, "Select the %s confirmation", part->title));
}

void pr_validate(Words *errors, const PrTemplate *template, const Outline *body, bool draft) {
    Arena *arena = errors->arena;
    const Passage *description = description_read(arena, body, template);
    Words sections = {.arena = arena}, subsections = sections, choices = sections,
          confirmations = sections;
    EACH (item, template->parts) {
        const Part *part = *item;
        if (part->is_extra || (draft && part->unless_draft))
            continue;
        const Passage *passage = description_find(description, part);
        check_heading(part->section ? &subsections : &sections, part, passage);
        check_boxes(part->select == SELECT_CONFIRMATION ? &confirmations : &choices, part, passage);
    }
    const Words in_order[] = {sections, subsections, choices, confirmations};
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++)
        EACH (message, in_order[i])
            words_add(errors, *message);
}
