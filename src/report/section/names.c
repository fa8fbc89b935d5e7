#include "report/section/names.h"

#include "report/markup.h"
#include "report/wording/reasons.h"

#include <pthread.h>
#include <string.h>

enum { MOST_DEVICES = 12, MOST_VERSION_PARTS = 6 };

const char *name_in_sentence(Arena *arena, const Variant *variant) {
    return reason_quoted(arena, variant->name.label);
}

const char *name_with_partner(Arena *arena, const Variant *variant) {
    if (variant->against->role == ROLE_BASELINE)
        return variant->name.label;
    return arena_printf(arena, "%s (vs %s)", variant->name.label, variant->against->name.label);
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

const char *name_missing_kinds(Arena *arena, const CandidateResult *candidate, const char *last) {
    Words subjects = {.arena = arena};
    EACH (type, candidate->missing_kinds)
        words_add(&subjects, (*type)->subject);
    return words_join(&subjects, ", ", last);
}

const char *name_count(Arena *arena, size_t count) {
    static const char *const words[] = {
        "no",       "one",     "two",     "three",     "four",     "five",     "six",
        "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
        "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"};
    return count < G_N_ELEMENTS(words) ? words[count] : arena_printf(arena, "%zu", count);
}

const char *name_capital(Arena *arena, const char *text) {
    char *copy = arena_strdup(arena, text);
    *copy = g_ascii_toupper(*copy);
    return copy;
}

/* Only numbers between dots are cut: 11.4 of 11.4.0.106, and all of 2.9.0-rc1. */
static int version_length(const char *version, int parts) {
    size_t length = strlen(version);
    for (size_t at = 0; at < length && strspn(version, "v0123456789.") == length; at++)
        if (version[at] == '.' && --parts == 0)
            return (int)at;
    return (int)length;
}

static const char *short_stack(Arena *arena, const Hardware *hardware, int parts) {
    Words names = {.arena = arena};
    NODE_EACH_PAIR (pair, hardware->software) {
        const char *version = node_text(pair->value);
        words_add(&names, version ? arena_printf(arena, "%s %.*s", pair->key->text,
                                                 version_length(version, parts), version)
                                  : pair->key->text);
    }
    return names.count ? words_join(&names, ", ", ", ") : NULL;
}

Stacks name_stacks(Arena *arena, const Study *study) {
    Stacks stacks = ARENA_NEW(arena, const char *, study->hardware.count);
    for (int parts = 2; parts <= MOST_VERSION_PARTS; parts++) {
        g_autoptr(GHashTable) in_full = g_hash_table_new(g_str_hash, g_str_equal);
        bool is_ambiguous = false;
        EACH (hardware, study->hardware) {
            const char *stack = stacks[hardware->name.index] = short_stack(arena, hardware, parts);
            if (!stack)
                continue;
            const char *known = g_hash_table_lookup(in_full, stack);
            is_ambiguous |= known && strcmp(known, hardware->stack) != 0;
            g_hash_table_insert(in_full, (char *)stack, (char *)hardware->stack);
        }
        if (!is_ambiguous)
            return stacks;
    }
    EACH (hardware, study->hardware)
        stacks[hardware->name.index] = hardware->stack;
    return stacks;
}

const char *name_device(Arena *arena, Stacks stacks, const Hardware *hardware, const char *usual) {
    /* Twins with the same software are told apart by their ids. */
    const char *id = arena_concat(arena, " (", hardware->name.id, ")", NULL);
    const char *device = g_str_has_suffix(hardware->name.label, id)
                             ? arena_concat(arena, hardware->device, id, NULL)
                             : hardware->device;
    if (g_str_has_prefix(device, "not ") || strcmp(device, "unknown") == 0)
        device = arena_concat(arena, "a device that is ", device, NULL);
    const char *stack = stacks[hardware->name.index];
    if (g_strcmp0(stack, usual) == 0)
        return device;
    return arena_concat(arena, device, stack ? " with " : " (software not stated)", stack, NULL);
}

/* A device called "B200 and B300" adds nothing to a list that has both. */
static Words without_pairs(Words devices) {
    Words kept = {.arena = devices.arena};
    EACH (device, devices) {
        const char *joint = strstr(*device, " and ");
        size_t parts = 0;
        EACH (other, devices)
            parts +=
                joint && (strcmp(joint + strlen(" and "), *other) == 0 ||
                          (g_str_has_prefix(*device, *other) && *device + strlen(*other) == joint));
        if (parts < 2)
            words_add(&kept, *device);
    }
    return kept;
}

const char *name_devices(Arena *arena, Stacks stacks, Selection hardware) {
    hardware = selection_distinct(arena, hardware);
    size_t count = MIN(hardware.count, MOST_DEVICES);
    bool said[MOST_DEVICES] = {false};
    Words groups = {.arena = arena};
    for (size_t first = 0; first < count; first++) {
        const char *stack = stacks[hardware.items[first]->index];
        Words devices = {.arena = arena};
        for (size_t i = first; i < count; i++)
            if (!said[i] && g_strcmp0(stacks[hardware.items[i]->index], stack) == 0) {
                words_add(&devices,
                          name_device(arena, stacks, (const Hardware *)hardware.items[i], stack));
                said[i] = true;
            }
        devices = without_pairs(devices);
        EACH (device, devices)
            if (devices.count > 1 && (strstr(*device, " and ") || strstr(*device, " or ")))
                *device = arena_concat(arena, "\u201C", *device, "\u201D", NULL);
        if (devices.count)
            words_add(&groups, arena_concat(arena, reason_all(&devices), stack ? " with " : NULL,
                                            stack, NULL));
    }
    if (hardware.count > count)
        words_add(&groups, arena_printf(arena, "and %zu more", hardware.count - count));
    return groups.count ? words_join(&groups, "; ", "; ") : NULL;
}

const char *name_hardware_of(Arena *arena, Stacks stacks, const Row *row, const char *usual) {
    Words names = {.arena = arena};
    EACH (named, row->pooled_hardware)
        words_add(&names, name_device(arena, stacks, (const Hardware *)*named, usual));
    if (names.count)
        return reason_all(&names);
    return row->cell.hardware ? name_device(arena, stacks, row->cell.hardware, usual) : NULL;
}

const char *name_workload_of(Arena *arena, const Row *row) {
    if (row->pooled_workloads.count)
        return reason_labels(arena, "", row->pooled_workloads);
    return row->cell.workload ? row->cell.workload->name.label : NULL;
}

const char *name_for_whom(const Judgement *judgement, const Words *labels) {
    if (labels->count == judgement->candidates.count)
        return "";
    Words first = *labels;
    first.count = labels->count > NAME_MOST_CANDIDATES ? REASON_MOST_LISTED : labels->count;
    return arena_concat(labels->arena, " for ", reason_list(&first, labels->count, " and "), NULL);
}

int name_compare(const char *a, const char *b) {
    return a && b ? strverscmp(a, b) : g_strcmp0(a, b);
}

static void free_table(void *table) {
    g_hash_table_unref(table);
}

void remark(Arena *arena, Remarks *remarks, const char *text, const char *name) {
    if (!remarks->places)
        remarks->places = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal), free_table);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(remarks->places, text));
    if (!place) {
        *LIST_PUSH(arena, *remarks) = (Remark){text, {.arena = arena}};
        place = remarks->count;
        g_hash_table_insert(remarks->places, (char *)text, GSIZE_TO_POINTER(place));
    }
    Words *names = &remarks->items[place - 1].names;
    if (!names->count || strcmp(names->items[names->count - 1], name) != 0)
        words_add(names, name);
}

Words remarks_as_items(Arena *arena, Remarks remarks) {
    Words items = {.arena = arena};
    EACH (said, remarks)
        words_add(&items, arena_concat(arena, markup_text(arena, reason_all(&said->names)),
                                       g_str_has_prefix(said->text, "failed") ? " " : ": ",
                                       said->text, NULL));
    return items;
}
