/* Writes the plan as a record that is short, commented and fit to edit. */
#include "compare/plan.h"

#include "document/json/json.h"
#include "document/yaml/yaml.h"
#include "study/name.h"

enum { LINE_WIDTH = 100 };

const char *yaml_text(Arena *arena, const char *text) {
    const char *at = text;
    while (g_ascii_isalnum(*at) || (*at && strchr("_./", *at)) ||
           (at > text && *at && strchr("+-*()% ", *at)))
        at++;
    if (at > text && !*at && at[-1] != ' ' && yaml_plain_kind(text) != NODE_NULL)
        return text;
    GString *quoted = arena_string(arena);
    json_write(quoted,
               node_new_text(arena, arena_adopt(arena, g_utf8_make_valid(text, -1), g_free)));
    return quoted->str;
}

const char *yaml_texts(Words texts) {
    Words items = {.arena = texts.arena};
    EACH (text, texts)
        words_add(&items, yaml_text(texts.arena, *text));
    const char *joined = words_join(&items, ", ", ", ");
    return items.count == 1 ? joined : arena_concat(texts.arena, "[", joined, "]", NULL);
}

static void append_label(Words *keys, const Declared *declared) {
    if (strcmp(declared->id, declared->label) != 0)
        words_add(keys, arena_concat(keys->arena,
                                     "label: ", yaml_text(keys->arena, declared->label), NULL));
}

static const char *declaration(const Declared *declared, const Words *keys) {
    return arena_printf(keys->arena, "%s: {%s}", yaml_text(keys->arena, declared->id),
                        words_join(keys, ", ", ", "));
}

static void write_heading(GString *out, const Plan *plan) {
    Arena *arena = plan->arena;
    g_autofree char *family =
        g_path_get_basename(plan->request->save ? plan->request->save : "compare");
    if (strrchr(family, '.'))
        *strrchr(family, '.') = '\0';
    Words candidates = {.arena = arena};
    EACH (variant, plan->variants.all)
        if (*variant != plan->baseline)
            words_add(&candidates, (*variant)->label);
    const char *title =
        arena_printf(arena, "%s against %s",
                     candidates.count > 3 ? arena_printf(arena, "%zu variants", candidates.count)
                                          : words_join(&candidates, ", ", " and "),
                     plan->baseline->label);
    g_string_append_printf(out,
                           "# Made by studygate compare. Edit it freely, and run studygate check.\n"
                           "format: 1\nfamily: %s\ntitle: %s\n",
                           yaml_text(arena, id_of_name(arena, family)), yaml_text(arena, title));
    if (plan->subject)
        g_string_append_printf(out, "subject: %s\n", yaml_text(arena, plan->subject));
    g_string_append(out, "# source: {commit: ..., paths: [...]}  # lets studygate tell when this "
                         "has gone stale\nrecipe: {}  # add summary: what you changed\n");
}

static void write_cells(GString *out, const Plan *plan) {
    Arena *arena = plan->arena;
    Words versions = {.arena = arena};
    EACH (software, plan->software.all)
        words_add(&versions, arena_printf(arena, "%s: %s", yaml_text(arena, (*software)->label),
                                          yaml_text(arena, (*software)->version)));
    const char *software =
        versions.count ? arena_printf(arena, ", software: {%s}", words_join(&versions, ", ", ", "))
                       : "";
    g_string_append(out, "hardware:\n");
    EACH (hardware, plan->hardware.all)
        g_string_append_printf(out, "  %s: {device: %s%s}\n", yaml_text(arena, (*hardware)->id),
                               yaml_text(arena, (*hardware)->label), software);
    if (plan->hardware.all.count == 0)
        g_string_append_printf(out, "  device: {device: an unnamed device%s}  # name it\n",
                               software);
    size_t line_start = out->len;
    EACH (workload, plan->workloads.all) {
        Words keys = {.arena = arena};
        append_label(&keys, *workload);
        const char *item = declaration(*workload, &keys);
        bool wraps = out->len - line_start + strlen(item) > LINE_WIDTH;
        line_start = wraps ? out->len : line_start;
        g_string_append(out, workload == plan->workloads.all.items ? "workloads: {"
                             : wraps                               ? ",\n  "
                                                                   : ", ");
        g_string_append(out, item);
    }
    g_string_append(out, plan->workloads.all.count ? "}\n" : "");
}

static bool write_variants(GString *out, Plan *plan) {
    Arena *arena = plan->arena;
    g_autoptr(GHashTable) formats = g_hash_table_new(NULL, NULL);
    for (char **given = plan->request->weights; given && *given; given++) {
        char *sign = strrchr(*given, '=');
        Declared *variant =
            plan_find_variant(plan, arena_strndup(arena, *given, (size_t)(sign - *given)));
        if (!variant)
            return false;
        g_hash_table_insert(formats, variant, sign + 1);
    }
    g_string_append(
        out,
        "variants:  # add decision: ship or no-ship to a candidate, and CI holds it to that\n");
    EACH (variant, plan->variants.all) {
        Words keys = {.arena = arena};
        const char *format = g_hash_table_lookup(formats, *variant);
        format = format ? format : format_in_name(arena, (*variant)->label);
        words_add(&keys, *variant == plan->baseline ? "role: baseline" : "role: candidate");
        append_label(&keys, *variant);
        if (format)
            words_add(&keys, arena_printf(arena, "recipe: {weights: {format: %s}}",
                                          yaml_text(arena, format)));
        g_string_append_printf(out, "  %s\n", declaration(*variant, &keys));
    }
    return true;
}

/* A literal block, unless YAML could not hold the text in one. */
static void write_text(GString *out, Arena *arena, const char *text) {
    text += g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    if (!g_utf8_validate(text, -1, NULL) ||
        g_regex_match_simple("[^\\P{C}\t\r\n]|[\\x{2028}\\x{2029}]", text, 0, 0)) {
        g_string_append_printf(out, "%s\n", yaml_text(arena, text));
        return;
    }
    const Source source = {"", text, strlen(text)};
    g_string_append(out, "|2\n");
    for (size_t at = 0; at < source.length; at = source_next_line(&source, at)) {
        int length = (int)(source_line_end(&source, at) - at);
        g_string_append_printf(out, "%s%.*s\n", length ? "  " : "", length, text + at);
    }
}

static void write_table(GString *out, const Plan *plan, bool is_speed) {
    Arena *arena = plan->arena;
    const Words *rows = is_speed ? &plan->speed_rows : &plan->quality_rows;
    if (rows->count == 0)
        return;
    g_string_append(out, is_speed ? "speed:\n  # method: {timer: ..., includes: ..., synchronized: "
                                    "..., interleaved: ...}  # how it was timed\n  metrics:\n"
                                  : "quality:\n  metrics:\n");
    EACH (metric, plan->metrics.all) {
        if ((*metric)->is_speed != is_speed)
            continue;
        Words keys = {.arena = arena};
        append_label(&keys, *metric);
        if ((*metric)->unit)
            words_add(&keys,
                      arena_concat(arena, "unit: ", yaml_text(arena, (*metric)->unit), NULL));
        words_add(&keys, arena_concat(arena, "better: ", better_name((*metric)->better), NULL));
        g_string_append_printf(out, "    %s\n", declaration(*metric, &keys));
    }
    g_string_append(out, "  rows:\n");
    EACH (row, *rows)
        g_string_append_printf(out, "    - {%s}\n", *row);
}

static const char *threshold(Arena *arena, const char *key, const char *given) {
    return given ? arena_printf(arena, ", %s: %s, reason: Given with --%s.", key,
                                yaml_text(arena, given), key)
                 : "";
}

/* Only a candidate with two builds gets a rule on them, since no waiver switches a rule off. */
static void write_rules(GString *out, const Plan *plan) {
    Arena *arena = plan->arena;
    Words rebuilt = {.arena = arena};
    EACH (variant, plan->variants.all)
        if (*variant != plan->baseline && (*variant)->builds.count > 1)
            words_add(&rebuilt, yaml_text(arena, (*variant)->id));
    const char *scope =
        rebuilt.count + 1 == plan->variants.all.count
            ? ""
            : arena_printf(arena, ", variants: [%s]", words_join(&rebuilt, ", ", ", "));
    g_string_append(out, "rules:  # a threshold that is not here is the policy's\n");
    EACH (metric, plan->metrics.all)
        if ((*metric)->is_speed && (*metric)->treatment != WATCHED)
            g_string_append_printf(out, "  - {speedup: %s%s}\n", yaml_text(arena, (*metric)->id),
                                   threshold(arena, "min", plan->request->min));
    EACH (metric, plan->metrics.all) {
        const char *id = yaml_text(arena, (*metric)->id);
        if ((*metric)->is_speed)
            continue;
        g_string_append_printf(out, "  - {quality: %s%s%s}\n", id,
                               (*metric)->treatment == JUDGED_BY_MEAN ? ", cells: mean" : "",
                               threshold(arena, "tolerance", plan->request->tolerance));
        if (rebuilt.count > 0)
            g_string_append_printf(out, "  - {determinism: %s%s}\n", id, scope);
    }
}

const char *plan_write_record(Plan *plan) {
    Arena *arena = plan->arena;
    GString *out = arena_string(arena);
    write_heading(out, plan);
    write_cells(out, plan);
    if (!write_variants(out, plan))
        return NULL;
    write_rules(out, plan);
    g_string_append(out, plan->request->waivers ? "waive:\n" : "");
    for (char **waiver = plan->request->waivers; waiver && *waiver; waiver++) {
        size_t length = strcspn(*waiver, "=");
        g_string_append_printf(out, "  %s: %s\n",
                               yaml_text(arena, arena_strndup(arena, *waiver, length)),
                               yaml_text(arena, *waiver + length + 1));
    }
    for (size_t i = 0; i < plan->texts.count; i++) {
        g_string_append_printf(out, "x-input-%zu: &input-%zu ", i + 1, i + 1);
        write_text(out, arena, plan->texts.items[i]);
    }
    write_table(out, plan, true);
    write_table(out, plan, false);
    return out->str;
}
