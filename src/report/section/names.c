/* What a section calls variants, formats and hardware. */
#include "report/section/names.h"

#include "report/markup.h"
#include "report/wording/reasons.h"

#include <pthread.h>
#include <string.h>

const char *name_in_sentence(Arena *arena, const Variant *variant) {
    return reason_quoted(arena, variant->name.label);
}

static GRegex *usual_format;

static void compile_usual_format(void) {
    usual_format = g_regex_new("^(mx|nv)?(fp|bf|tf|nf|u?int)[0-9]+(-e[0-9]m[0-9])?$", 0, 0, NULL);
}

const char *name_format(Arena *arena, const char *format) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_usual_format);
    if (!g_regex_match(usual_format, format, 0, NULL))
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

/* Only numbers between dots are cut: 11.4 of 11.4.0.106, and all of 2.9.0-rc1. */
static int short_version_length(const char *version) {
    size_t length = strlen(version), first = strcspn(version, ".");
    if (strspn(version, "v0123456789.") < length || first == length)
        return (int)length;
    return (int)(first + 1 + strcspn(version + first + 1, "."));
}

const char *name_common_software(Arena *arena, Selection hardware) {
    const Hardware *first = hardware.count ? (const Hardware *)hardware.items[0] : NULL;
    EACH (other, hardware)
        if (g_strcmp0(((const Hardware *)*other)->stack, first->stack) != 0)
            return NULL;
    Words names = {.arena = arena};
    NODE_EACH_PAIR (pair, first ? first->software : NULL) {
        const char *version = node_text(pair->value);
        words_add(&names, version ? arena_printf(arena, "%s %.*s", pair->key->text,
                                                 short_version_length(version), version)
                                  : pair->key->text);
    }
    return names.count ? words_join(&names, ", ", ", ") : NULL;
}

static void free_table(void *table) {
    g_hash_table_unref(table);
}

void sayings_add(Arena *arena, Sayings *sayings, const char *text, const char *name) {
    if (!sayings->places)
        sayings->places = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal), free_table);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(sayings->places, text));
    if (!place) {
        *LIST_PUSH(arena, *sayings) = (Saying){text, {.arena = arena}};
        place = sayings->count;
        g_hash_table_insert(sayings->places, (char *)text, GSIZE_TO_POINTER(place));
    }
    Words *names = &sayings->items[place - 1].names;
    if (!names->count || strcmp(names->items[names->count - 1], name) != 0)
        words_add(names, name);
}

Words sayings_as_items(Arena *arena, Sayings sayings) {
    Words items = {.arena = arena};
    EACH (said, sayings)
        words_add(&items, arena_concat(arena, markup_text(arena, reason_all(&said->names)), ": ",
                                       said->text, NULL));
    return items;
}
