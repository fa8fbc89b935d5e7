/* Finds the tools' files of each NAME=PATH, or the models in one file. */
#include "compare/plan.h"

#include "base/limits.h"
#include "project/project.h"

#include <glob.h>
#include <unistd.h>

enum { HEAD_BYTES = 4096, MOST_NAMED = 3 };

typedef struct {
    Plan *plan;
    Results results;
    Words skipped;
    GHashTable *readers; /* each file to the side that has read it, from 1 */
} Gathering;

/* Whether the file is worth opening, and its tool if its first bytes tell. Weights are never read
 * whole, nor are results per example, and a large log of no tool is not kept. */
static bool sniff(Plan *plan, const char *path, const char **tool) {
    size_t size = file_info(NULL, path).size;
    int descriptor = file_open(NULL, path, plan->findings);
    bool is_text = descriptor >= 0, is_known = false;
    for (size_t length = HEAD_BYTES; is_text && !is_known; length *= 16) {
        g_autofree char *head = g_malloc0(MIN(length, size) + 1);
        gssize got = pread(descriptor, head, MIN(length, size), 0);
        is_text = got > 0 && !memchr(head, '\0', (size_t)got);
        bool is_small_log = *head != '{' && size <= MEBIBYTE;
        *tool =
            is_text && !is_small_log ? catalogue_tool_of(&(Source){path, head, (size_t)got}) : NULL;
        is_known = *tool || is_small_log;
        is_text &= is_known || length < MIN(size, LIMIT_EVIDENCE_BYTES);
    }
    if (descriptor >= 0)
        close(descriptor);
    return is_text;
}

/* Without its usual one, such as a server's throughput, the first time or rate will do. */
static const ListedFigure *headline_of(const ListedEntry *entry) {
    EACH (figure, entry->figures)
        if (figure->is_headline || figure->is_speed)
            return figure;
    return NULL;
}

static bool add_result(Plan *plan, Results *results, Result like, const ListedEntry *entry) {
    like.entry = entry;
    like.name = entry->name;
    like.headline = headline_of(entry);
    if (like.headline)
        *LIST_PUSH(plan->arena, *results) = like;
    return like.headline;
}

/* A link may be a second name of a file. No file is a result of two sides. */
static bool is_new(Gathering *gathering, const StoredFile *file, const char *path, size_t side) {
    Plan *plan = gathering->plan;
    size_t reader = GPOINTER_TO_SIZE(g_hash_table_lookup(gathering->readers, file));
    if (reader && reader != side + 1)
        return plan_refuse(plan, CODE_BAD_ROLE, file_span(plan->arena, path),
                           "give each variant, and each build, results of its own",
                           "both %s and %s have this file", plan->request->paths.items[reader - 1],
                           plan->request->paths.items[side]);
    return g_hash_table_insert(gathering->readers, (StoredFile *)file, GSIZE_TO_POINTER(side + 1));
}

/* Results that were never fetched must not pass for another kind of file. */
static bool may_hold_results(const char *path) {
    return g_regex_match_simple("\\.(jsonl?|log|txt|csv)$", path, G_REGEX_RAW, 0);
}

/* Digests hold no figure. Nor do the examples of a perplexity, whose summary then counts. */
static void read_file(Gathering *gathering, const char *path, Result like) {
    Plan *plan = gathering->plan;
    const char *tool = NULL;
    const Node *selector = NULL;
    StoredFile *file =
        sniff(plan, path, &tool) ? plan_find_file(plan, path, tool, &selector) : NULL;
    Evidence *evidence = file ? evidence_store_open(file, selector, plan->findings) : NULL;
    if (evidence && file->source && !tool && may_hold_results(path) &&
        evidence_is_lfs_pointer(file->source, plan->findings))
        return;
    Catalogue *catalogue = ARENA_NEW(plan->arena, Catalogue, 1);
    like.file = path;
    like.catalogue = catalogue;
    if (evidence && (!catalogue_read(catalogue, evidence, plan->findings) ||
                     (catalogue->tool && !is_new(gathering, file, path, like.side))))
        return;
    bool has_figure = false;
    EACH (entry, catalogue->entries)
        has_figure |= add_result(plan, &gathering->results, like, entry);
    if (has_figure)
        return;
    if (!catalogue->tool || catalogue->has_examples || strcmp(catalogue->tool, "sha256sum") == 0)
        words_add(&gathering->skipped, path);
    else
        plan_refuse(plan, CODE_NO_VALUE, file_span(plan->arena, path),
                    "run it again, or name the other files with a pattern",
                    "this is the output of %s, but it holds no figure", catalogue->tool);
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const FolderEntry *)left)->name, ((const FolderEntry *)right)->name);
}

/* Links are followed, since a cache of downloads is made of them. Hidden names are passed over. */
static void add_files(Plan *plan, Words *files, const char *path, GHashTable *seen) {
    FileKind kind = file_info(NULL, path).kind;
    bool is_link = file_kind(NULL, path) == FILE_LINK;
    if (kind == FILE_MISSING && (!is_link || may_hold_results(path)))
        plan_refuse(plan, CODE_UNREADABLE, file_span(plan->arena, path), NULL, "%s",
                    is_link ? "this link leads nowhere" : "no such file or folder");
    if (kind == FILE_REGULAR)
        words_add(files, path);
    if (kind != FILE_FOLDER || !g_hash_table_add(seen, (char *)plan_resolve(plan, path)))
        return;
    FolderEntries entries = file_list(NULL, path, plan->findings);
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    EACH (entry, entries)
        if (*entry->name != '.')
            add_files(plan, files,
                      arena_adopt(plan->arena, g_build_filename(path, entry->name, NULL), g_free),
                      seen);
}

/* The shell's patterns match links too, and ours have `**`. */
static Words files_under(Plan *plan, const char *path) {
    Words found = {.arena = plan->arena}, files = {.arena = plan->arena};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    glob_t matches = {0};
    if (file_info(NULL, path).kind == FILE_MISSING) {
        discover_matches(&found, ".", path, plan->findings);
        glob(path, 0, NULL, &matches);
    }
    for (size_t i = 0; i < matches.gl_pathc; i++)
        words_add_once(&found, arena_strdup(plan->arena, matches.gl_pathv[i]));
    globfree(&matches);
    if (found.count == 0)
        words_add(&found, path);
    EACH (match, found)
        add_files(plan, &files, *match, seen);
    return files;
}

/* The last part of the path in which it differs from the others, without its extension. */
static const char *name_of_path(const Plan *plan, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_auto(GStrv) parts = g_strsplit(absolute, "/", -1);
    size_t count = g_strv_length(parts), chosen = count - 1;
    for (size_t back = 1; back < count; back++) {
        const char *part = parts[count - back];
        size_t sharers = 0;
        EACH (other, plan->request->paths) {
            g_autofree char *other_absolute = g_canonicalize_filename(*other, NULL);
            g_auto(GStrv) others = g_strsplit(other_absolute, "/", -1);
            sharers += back < g_strv_length(others) &&
                       strcmp(part, others[g_strv_length(others) - back]) == 0;
        }
        if (sharers == 1 && *part != '*') {
            chosen = count - back;
            break;
        }
    }
    char *name = arena_strndup(plan->arena, parts[chosen], strcspn(parts[chosen], "*?["));
    char *dot = strrchr(name, '.');
    if (dot && dot > name && chosen == count - 1 && file_info(NULL, path).kind == FILE_REGULAR)
        *dot = '\0';
    while (*name && strchr("-_.", name[strlen(name) - 1]))
        name[strlen(name) - 1] = '\0';
    return *name ? name : path;
}

static void read_side(Gathering *gathering, const char *operand, Result like) {
    Plan *plan = gathering->plan;
    const char *sign = strchr(operand, '=');
    bool is_named = sign && sign > operand && file_info(NULL, operand).kind == FILE_MISSING;
    const char *path = is_named ? sign + 1 : operand;
    const char *name = is_named ? arena_strndup(plan->arena, operand, (size_t)(sign - operand))
                                : name_of_path(plan, path);
    like.variant = plan_declare(plan, &plan->variants, name, name);
    like.build = ++like.variant->sides;
    /* A shell turns two patterns into a/run1 a/run2 b/run1 b/run2. */
    if (!is_named && like.build > 1) {
        plan_refuse(
            plan, CODE_AMBIGUOUS_NAME, file_span(plan->arena, path),
            "name folders, or put each pattern in quotes; for a second build, write NAME=PATH",
            "an earlier path is called \"%s\" too", text_excerpt(plan->arena, name));
        return;
    }
    size_t faults = plan->findings->count, before = gathering->results.count;
    Words files = files_under(plan, path);
    EACH (file, files)
        read_file(gathering, *file, like);
    if (plan->findings->count == faults && gathering->results.count == before)
        plan_refuse(plan, CODE_NO_VALUE, file_span(plan->arena, path),
                    "put your own figures in one table, with a column for the variant, and then: "
                    "studygate compare results.csv",
                    "nothing is recognised: it holds no output of a tool that studygate knows");
}

static bool has_two_variants(Plan *plan, const char *path) {
    if (plan->variants.all.count > 1)
        return true;
    Words found = {.arena = plan->arena}, folders = {.arena = plan->arena};
    discover_matches(&found, path, "*/", &(Findings){.arena = plan->arena});
    EACH (folder, found)
        words_add(&folders, shell_word(plan->arena, *folder));
    const char *help = arena_concat(
        plan->arena, "name the baseline and then the candidate, as in: studygate compare ",
        folders.count > 1 && folders.count <= MOST_NAMED ? words_join(&folders, " ", " ")
                                                         : "base=PATH new=PATH",
        NULL);
    return plan_refuse(plan, CODE_BAD_ROLE, file_span(plan->arena, path), help,
                       "there is only one variant");
}

static void tell_skipped(Plan *plan, Words skipped) {
    if (skipped.count > MOST_NAMED)
        words_add(&plan->reading,
                  arena_printf(plan->arena, "Skipped %zu other files.", skipped.count));
    else if (skipped.count > 0)
        words_add(&plan->reading,
                  arena_printf(plan->arena, "Skipped %zu other file%s: %s.", skipped.count,
                               skipped.count > 1 ? "s" : "", words_join(&skipped, ", ", ", ")));
}

bool plan_sides(Plan *plan) {
    const Words *operands = &plan->request->paths;
    if (operands->count == 1)
        return has_two_variants(plan, operands->items[0]);
    Gathering gathering = {plan, .skipped.arena = plan->arena,
                           .readers = arena_table_by(plan->arena, NULL, NULL)};
    for (size_t i = 0; i < operands->count; i++)
        read_side(&gathering, operands->items[i], (Result){.side = i});
    if (plan->findings->count > 0 || !has_two_variants(plan, operands->items[0]) ||
        !plan_results(plan, gathering.results, &(Source){0}))
        return false;
    tell_skipped(plan, gathering.skipped);
    return true;
}

static Declared *variant_of(Plan *plan, const Catalogue *catalogue, const ListedEntry *entry) {
    const char *name = catalogue->names_variants ? entry->name : entry->model;
    return plan_declare(plan, &plan->variants, name ? name : "", name ? name : "");
}

bool plan_models(Plan *plan, const Source *source, const Catalogue *catalogue) {
    Results results = {0};
    /* The first round declares the variants. */
    for (size_t side = 0; side < MAX(plan->variants.all.count, 1); side++)
        EACH (entry, catalogue->entries) {
            Declared *variant = variant_of(plan, catalogue, entry);
            if (variant == plan->variants.all.items[side])
                add_result(plan, &results,
                           (Result){side, 1, variant, source->path, .catalogue = catalogue}, entry);
        }
    return has_two_variants(plan, source->path) && plan_results(plan, results, source);
}
