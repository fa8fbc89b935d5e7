/* Takes the paths to their reader, and keeps what the readers find. */
#include "compare/plan.h"

#include "base/limits.h"
#include "project/project.h"
#include "study/name.h"

static const char *lower(Arena *arena, const char *text) {
    return arena_adopt(arena, g_ascii_strdown(text, -1), g_free);
}

Declared *plan_declare(Plan *plan, Declarations *kind, const char *name, const char *id) {
    Arena *arena = plan->arena;
    if (!kind->by_name) {
        kind->by_name = arena_table(arena);
        kind->by_id = arena_table(arena);
    }
    const char *key = lower(arena, name),
               *usual = id_of_name(arena, kind == &plan->metrics ? lower(arena, id) : id);
    Declared *declared = g_hash_table_lookup(kind->by_name, key);
    if (declared)
        return declared;
    declared = ARENA_NEW(arena, Declared, 1);
    Words empty = {.arena = arena};
    *declared = (Declared){usual, name, .builds = empty, .places = empty, .fields = empty};
    for (int n = 2; g_hash_table_contains(kind->by_id, lower(arena, declared->id)); n++)
        declared->id = arena_printf(arena, "%s-%d", usual, n);
    g_hash_table_insert(kind->by_name, (char *)key, declared);
    g_hash_table_insert(kind->by_id, (char *)lower(arena, declared->id), declared);
    return *LIST_PUSH(arena, kind->all) = declared;
}

void plan_add_value(Plan *plan, Declared *variant, const Declared *metric, const char *hardware,
                    const char *workload, const char *build) {
    if (metric->treatment == WATCHED)
        return;
    words_add(&variant->places,
              arena_concat(plan->arena, metric->id, hardware ? " on " : "",
                           hardware ? hardware : "", workload ? " for " : "", workload, NULL));
    if (!metric->is_speed && variant->builds.count < 2)
        words_add_once(&variant->builds, build ? build : "");
}

/* "Latency" names "Latency (ms)" and "Latency ↓" too. Every arrow starts with that byte. */
bool plan_is_said(Plan *plan, Said kind, const char *name) {
    g_autofree char *bare = g_strndup(name, strcspn(name, "([\xE2"));
    g_strchomp(bare);
    for (char **said = plan->request->said[kind]; said && *said; said++)
        if (g_ascii_strcasecmp(*said, name) == 0 || g_ascii_strcasecmp(*said, bare) == 0) {
            words_add_once(&plan->used_names, *said);
            return true;
        }
    return false;
}

const char *plan_resolve(const Plan *plan, const char *path) {
    const char *real = arena_adopt(plan->arena, file_resolve(NULL, path, NULL), g_free);
    return real ? real : path;
}

StoredFile *plan_find_file(Plan *plan, const char *path, const char *tool, const Node **selector) {
    Node *map = node_new(plan->arena, NODE_MAP);
    Node *name = node_new_text(plan->arena, plan_resolve(plan, path));
    map->span = name->span = plan->nowhere;
    node_put(plan->arena, map, "file", name);
    node_put_text(plan->arena, map, "tool", tool);
    *selector = map;
    const StoredFiles *files = evidence_store_find(plan->store, map, plan->findings);
    return files ? files->items[0] : NULL;
}

/* What the paths share at both ends, around a *, if that matches them alone. */
static const char *pattern_for(Arena *arena, Words paths) {
    const char *first = paths.items[0];
    size_t length = strlen(first), start = length, end = length;
    EACH (path, paths) {
        size_t same = 0, own = strlen(*path);
        while (same < start && first[same] == (*path)[same])
            same++;
        start = same;
        for (same = 0; same < MIN(end, own) && first[length - same - 1] == (*path)[own - same - 1];)
            same++;
        end = same;
    }
    const char *pattern =
        arena_printf(arena, "%.*s*%s", (int)start, first, first + MAX(start, length - end));
    Words matches = {.arena = arena};
    discover_matches(&matches, ".", pattern, &(Findings){.arena = arena});
    EACH (path, paths)
        if (!path_matches(pattern, *path))
            return NULL;
    return matches.count == paths.count && g_utf8_validate(pattern, -1, NULL) ? pattern : NULL;
}

void plan_point_at(Plan *plan, Node *row, Words paths, const char *text, size_t length) {
    Arena *arena = plan->arena;
    if (plan->is_piped) {
        const char *copy = arena_strndup(arena, text, length);
        if (plan->texts.count == 0 || strcmp(plan->texts.items[plan->texts.count - 1], copy) != 0)
            words_add(&plan->texts, copy);
        Node *alias = node_new_text(arena, arena_printf(arena, "*input-%zu", plan->texts.count));
        alias->kind = NODE_NULL;
        node_put(arena, row, "text", alias);
        return;
    }
    Words resolved = {.arena = arena}, names = {.arena = arena};
    EACH (path, paths) {
        words_add(&resolved, plan_resolve(plan, *path));
        words_add(&plan->files, *path);
    }
    const char *pattern = resolved.count > 2 ? pattern_for(arena, resolved) : NULL;
    if (pattern)
        resolved = (Words){arena, &pattern, 1};
    EACH (path, resolved)
        words_add(&names, path_relative(arena, plan->folder, *path));
    node_put(arena, row, "file", node_of_words(names));
}

bool plan_refuse(Plan *plan, Code code, Span span, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(plan->arena, format, arguments);
    va_end(arguments);
    findings_add(plan->findings, code, span, "%s", message)->help = help;
    return false;
}

const char *plan_command_with(const Plan *plan, const char *option, const char *value,
                              const char *more) {
    return arena_printf(plan->arena, "%s %s %s%s", plan->request->command, option,
                        shell_word(plan->arena, value), more);
}

/* F16 also finds "llama 7B F16". */
static Declared *find_variant(Plan *plan, const char *name) {
    Words known = {.arena = plan->arena};
    Declared *by_format = NULL;
    size_t formats = 0;
    EACH (variant, plan->variants.all) {
        const char *format = format_in_name(plan->arena, (*variant)->label);
        if (g_ascii_strcasecmp(name, (*variant)->label) == 0 ||
            g_ascii_strcasecmp(name, (*variant)->id) == 0)
            return *variant;
        if (format && g_ascii_strcasecmp(name, format) == 0 && ++formats)
            by_format = *variant;
        words_add(&known, (*variant)->label);
    }
    if (formats == 1)
        return by_format;
    plan_refuse(plan, CODE_UNKNOWN_ID, plan->nowhere, words_suggest(&known, name),
                "unknown variant \"%s\"", text_excerpt(plan->arena, name));
    return NULL;
}

static bool read_variant_options(Plan *plan) {
    for (char **given = plan->request->weights; given && *given; given++) {
        char *sign = strrchr(*given, '=');
        Declared *variant =
            find_variant(plan, arena_strndup(plan->arena, *given, (size_t)(sign - *given)));
        if (variant)
            variant->format = sign + 1;
    }
    const char *name = plan->request->baseline;
    plan->baseline = name ? find_variant(plan, name) : plan->variants.all.items[0];
    EACH (variant, plan->variants.all)
        if (!name && name_is_only((*variant)->label, WORD_BASELINE) &&
            !name_has(plan->baseline->label, WORD_BASELINE))
            words_add(&plan->reading,
                      arena_printf(plan->arena, "If %s is the baseline, add --baseline %s.",
                                   (*variant)->label, (*variant)->id));
    return plan->findings->count == 0;
}

static bool has_column_options(const CompareRequest *request) {
    return request->said[SAID_VARIANT] || request->said[SAID_WORKLOAD] ||
           request->said[SAID_HARDWARE] || request->across || request->table;
}

/* Any but llama-bench's, which ends with "t/s". It counts for more than a log that is pasted beside
 * it. */
static bool has_own_table(HeldTables sheets) {
    EACH (sheet, sheets)
        if (strcmp(sheet->header.items[sheet->header.count - 1].text, "t/s") != 0)
            return true;
    return false;
}

/* The record holds a copy, and must stay within its own limit. */
static const Source *read_pipe(const char *path, Findings *findings) {
    return strcmp(path, "-") == 0
               ? file_read_standard_input(LIMIT_RECORD_BYTES / 2, "a table", findings)
               : file_read(path, LIMIT_RECORD_BYTES / 2, "a table", findings);
}

static bool plan_one_file(Plan *plan, const char *path) {
    Findings *findings = plan->findings;
    StoredFile piped = {0}, *file = &piped;
    const Node *selector = NULL;
    if (!plan->is_piped && (file = plan_find_file(plan, path, NULL, &selector)))
        evidence_store_open(file, selector, findings);
    else if (file && (piped.source = read_pipe(path, findings)))
        piped.whole = evidence_new(plan->arena, piped.source);
    /* Results per example are never held whole, and are those of one variant. */
    if (!file || !file->whole)
        return findings->count == 0 && plan_sides(plan);
    if (evidence_is_lfs_pointer(file->source, findings))
        return false;
    Catalogue catalogue = {0};
    if (!has_column_options(plan->request) &&
        !has_own_table(markdown_tables(plan->arena, file->source)) &&
        !catalogue_read(&catalogue, file->whole, findings))
        return false;
    if (catalogue.tool)
        return plan_models(plan, file->source, &catalogue);
    file->sheets = sheets_read(file->source, findings);
    return findings->count == 0 && plan_tables(plan, file->source, file->sheets);
}

static bool read_input(Plan *plan) {
    const CompareRequest *request = plan->request;
    const char *path = request->paths.items[0];
    FileKind kind = file_info(NULL, path).kind;
    plan->is_piped = strcmp(path, "-") == 0 || kind == FILE_OTHER;
    if (request->paths.count == 1 && kind != FILE_FOLDER &&
        (kind != FILE_MISSING || !strpbrk(path, "=*?[")))
        return plan_one_file(plan, path);
    if (!has_column_options(request))
        return plan_sides(plan);
    return plan_refuse(plan, CODE_BAD_VALUE, plan->nowhere, "name one file, or leave them out",
                       "--variant, --workload, --hardware, --across and --table are for one table");
}

static bool uses_every_name(Plan *plan) {
    for (Said kind = 0; kind < SAID_KINDS; kind++)
        for (char **said = plan->request->said[kind]; said && *said; said++) {
            size_t before = plan->used_names.count;
            words_add_once(&plan->used_names, *said);
            if (plan->used_names.count > before)
                plan_refuse(plan, CODE_MISSING_COLUMN,
                            file_span(plan->arena, plan->request->paths.items[0]),
                            words_suggest(&plan->names, *said), "nothing is called \"%s\"",
                            text_excerpt(plan->arena, *said));
        }
    return plan->findings->count == 0;
}

static bool has_common_ground(Plan *plan) {
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    const Declared *own = plan->baseline, *other = NULL;
    EACH (place, own->places)
        g_hash_table_add(places, (char *)*place);
    EACH (variant, plan->variants.all)
        if (*variant != own) {
            other = other ? other : *variant;
            EACH (place, (*variant)->places)
                if (g_hash_table_contains(places, *place))
                    return true;
        }
    const char *help =
        plan->request->paths.count > 1
            ? "run the same benchmark on both, and then: studygate compare BASE NEW"
            : plan_command_with(plan, "--ignore", "COLUMN", ", if that column is no workload");
    return other &&
           plan_refuse(plan, CODE_NO_VALUE, file_span(plan->arena, plan->request->paths.items[0]),
                       help, "%s and %s have nothing in common: one has %s, and the other %s",
                       own->label, other->label,
                       own->places.count ? own->places.items[0] : "no value",
                       other->places.count ? other->places.items[0] : "no value");
}

static const char *advise_on_builds(const Plan *plan) {
    for (char **waiver = plan->request->waivers; waiver && *waiver; waiver++)
        if (g_ascii_strncasecmp(*waiver, "determinism=", strlen("determinism=")) == 0)
            return NULL;
    EACH (variant, plan->variants.all)
        if (*variant != plan->baseline && (*variant)->builds.count == 1)
            return arena_printf(
                plan->arena,
                plan->request->paths.count > 1
                    ? "To compare builds, name %s twice."
                    : "To compare builds, add a second of %s, numbered in a column \"build\".",
                (*variant)->id);
    return NULL;
}

bool compare_draft(Draft *draft, const CompareRequest *request, Findings *findings) {
    Arena *arena = findings->arena;
    Words empty = {.arena = arena};
    g_autofree char *folder = g_path_get_dirname(request->save ? request->save : ".");
    Plan plan = {arena,
                 request,
                 findings,
                 file_span(arena, "compare"),
                 .software = node_new(arena, NODE_MAP),
                 .texts = empty,
                 .files = empty,
                 .names = empty,
                 .used_names = empty,
                 .reading = empty};
    plan.folder = plan_resolve(&plan, folder);
    if (plan.folder == folder)
        return plan_refuse(&plan, CODE_UNWRITABLE, plan.nowhere, NULL, "%s is not a folder",
                           folder);
    plan.store = evidence_store_anywhere(plan.folder, findings);
    bool is_read = read_input(&plan);
    if ((plan.names.count > 0 && !uses_every_name(&plan)) || !is_read ||
        !read_variant_options(&plan) || !has_common_ground(&plan))
        return false;
    *draft =
        (Draft){{request->save ? request->save : "compare", plan_write_record(&plan), plan.store},
                words_join(&plan.reading, " ", " "),
                advise_on_builds(&plan),
                plan.files};
    return true;
}
