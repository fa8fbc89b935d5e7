/* What a section calls variants and formats, and how it gathers names. */
#include "report/section/private.h"

#include <string.h>

const char *name_in_sentence(Arena *arena, const Variant *variant) {
    return reason_quoted(arena, variant->name.label);
}

const char *name_format(Arena *arena, const char *format) {
    size_t letters = strspn(format, G_CSET_a_2_z), digits = strspn(format + letters, G_CSET_DIGITS);
    const char *rest = format + letters + digits;
    if (!word_is_among(format, letters, " fp bf tf nf int uint mxfp mxint nvfp nvint ") ||
        !digits || (*rest && !g_pattern_match_simple("-e?m?", rest)))
        return format;
    char *name = arena_strdup(arena, format);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? ' ' : g_ascii_toupper(*at));
    return name;
}

/* "FP8" for a variant in fp8-e4m3 whose label says so; else NULL. */
static const char *format_in_label(Arena *arena, const Variant *variant) {
    const char *name = variant->format ? name_format(arena, variant->format) : NULL;
    if (name == variant->format)
        return NULL;
    name = arena_strndup(arena, name, strcspn(name, " "));
    return strcasestr(variant->name.label, name) ? name : NULL;
}

static size_t count_labels_with(const Study *study, const Words *formats) {
    size_t count = 0;
    EACH (variant, study->variants) {
        bool has_one = false;
        EACH (format, *formats)
            has_one |= strcasestr(variant->name.label, *format) != NULL;
        count += has_one;
    }
    return count;
}

Words name_outcome(Arena *arena, const Judgement *judgement, Verdict outcome) {
    Words labels = {.arena = arena}, formats = {.arena = arena};
    bool has_formats = true;
    EACH (candidate, judgement->candidates) {
        if (candidate->outcome != outcome)
            continue;
        words_add(&labels, candidate->variant->name.label);
        const char *format = has_formats ? format_in_label(arena, candidate->variant) : NULL;
        if ((has_formats = format != NULL))
            words_add_once(&formats, format);
    }
    return has_formats && formats.count < labels.count &&
                   count_labels_with(judgement->study, &formats) == labels.count
               ? formats
               : labels;
}

void sayings_add(Arena *arena, Sayings *sayings, const char *text, const char *name) {
    if (!text || !*text)
        return;
    Saying *said = KEYED_ITEM(arena, *sayings, text);
    if (!said->text)
        *said = (Saying){text, {.arena = arena}};
    if (!said->names.count || strcmp(said->names.items[said->names.count - 1], name) != 0)
        words_add(&said->names, name);
}

Words sayings_as_items(Arena *arena, Sayings sayings) {
    Words items = {.arena = arena};
    EACH (said, sayings)
        words_add(&items, arena_concat(arena, markup_text(arena, reason_all(&said->names)), ": ",
                                       said->text, NULL));
    return items;
}
