/* Finds the tools' files of each NAME=PATH, or the models in one file. */
#include "compare/plan.h"

#include "base/limits.h"
#include "project/project.h"

#include <unistd.h>

enum { HEAD_BYTES = 4096, MOST_NAMED = 3 };

typedef struct {
    Plan *plan;
    Results results;
    Words skipped;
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

static bool add_results(Gathering *gathering, Result like) {
    bool has_one = false;
    EACH (entry, like.catalogue->entries) {
        like.entry = entry;
        like.name = entry->name;
        like.headline = headline_of(entry);
        if (like.headline)
            *LIST_PUSH(gathering->plan->arena, gathering->results) = like;
        has_one |= like.headline != NULL;
    }
    return has_one;
}

/* Digests hold no figure. Nor do the examples of a perplexity, whose summary then counts. */
static void read_file(Gathering *gathering, const char *path, Result like) {
    Plan *plan = gathering->plan;
    const char *tool = NULL;
    const Node *selector = NULL;
    StoredFile *file =
        sniff(plan, path, &tool) ? plan_find_file(plan, path, tool, &selector) : NULL;
    Evidence *evidence = file ? evidence_store_open(file, selector, plan->findings) : NULL;
    /* Results that were never fetched must not pass for another kind of file. */
    if (evidence && !tool && g_regex_match_simple("\\.(jsonl?|log|txt|csv)$", path, 0, 0) &&
        evidence_is_lfs_pointer(file->source, plan->findings))
        return;
    Catalogue *catalogue = ARENA_NEW(plan->arena, Catalogue, 1);
    like.file = path;
    like.catalogue = catalogue;
    if (evidence &&
        (!catalogue_read(catalogue, evidence, plan->findings) || add_results(gathering, like)))
        return;
    if (!catalogue->tool || catalogue->has_examples || strcmp(catalogue->tool, "sha256sum") == 0) {
        words_add(&gathering->skipped, path);
        return;
    }
    findings_add(plan->findings, CODE_NO_VALUE, plan_span(plan, path),
                 "this is the output of %s, but it holds no figure", catalogue->tool);
    findings_help(plan->findings, "run it again, or name the other files with a pattern");
}

static Words files_under(Plan *plan, const char *path) {
    Words found = {.arena = plan->arena}, files = {.arena = plan->arena};
    if (file_info(NULL, path).kind != FILE_MISSING)
        words_add(&found, path);
    else
        discover_matches(&found, ".", path, plan->findings);
    for (size_t i = 0, named = found.count; i < found.count; i++) {
        FileKind kind = file_info(NULL, found.items[i]).kind;
        if (kind == FILE_REGULAR)
            words_add(&files, found.items[i]);
        else if (kind == FILE_FOLDER && i < named)
            discover_matches(&found, found.items[i], "**/*", plan->findings);
    }
    if (found.count == 0)
        findings_add(plan->findings, CODE_UNREADABLE, plan_span(plan, path),
                     "no such file or folder");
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

static void refuse_empty_side(const Gathering *gathering, const char *path, size_t files) {
    Plan *plan = gathering->plan;
    findings_add(plan->findings, CODE_NO_VALUE, plan_span(plan, path), "nothing is recognised: %s",
                 files == 0   ? "it holds no file"
                 : files == 1 ? "its file is not the output of a tool that studygate knows"
                              : "none of its files is the output of a tool that studygate knows");
    findings_help(plan->findings, "put your own figures in one table, with a column for the "
                                  "variant, and then: studygate compare results.csv");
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
    size_t faults = plan->findings->count, before = gathering->results.count;
    Words files = files_under(plan, path);
    EACH (file, files)
        read_file(gathering, *file, like);
    if (plan->findings->count == faults && gathering->results.count == before)
        refuse_empty_side(gathering, path, files.count);
}

static bool has_two_variants(Plan *plan, const char *path) {
    if (plan->variants.all.count > 1)
        return true;
    Words found = {.arena = plan->arena}, folders = {.arena = plan->arena};
    discover_matches(&found, path, "*/", &(Findings){.arena = plan->arena});
    EACH (folder, found)
        words_add(&folders, shell_word(plan->arena, *folder));
    findings_add(plan->findings, CODE_BAD_ROLE, plan_span(plan, path), "there is only one variant");
    findings_help(plan->findings,
                  "name the baseline and then the candidate, as in: studygate compare %s",
                  folders.count > 1 && folders.count <= MOST_NAMED ? words_join(&folders, " ", " ")
                                                                   : "base=PATH new=PATH");
    return false;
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
    Gathering gathering = {plan, .skipped.arena = plan->arena};
    for (size_t i = 0; i < operands->count; i++)
        read_side(&gathering, operands->items[i], (Result){.side = i});
    if (plan->findings->count > 0 || !has_two_variants(plan, operands->items[0]) ||
        !plan_results(plan, gathering.results, NULL))
        return false;
    tell_skipped(plan, gathering.skipped);
    return true;
}

bool plan_models(Plan *plan, const Source *source, const Catalogue *catalogue) {
    Gathering gathering = {.plan = plan};
    add_results(&gathering, (Result){.file = source->path, .catalogue = catalogue, .build = 1});
    EACH (result, gathering.results) {
        const char *name = catalogue->names_variants ? result->entry->name : result->entry->model;
        result->variant = plan_declare(plan, &plan->variants, name ? name : "", name ? name : "");
        result->side = result->variant->index;
    }

    return has_two_variants(plan, source->path) &&
           plan_results(plan, gathering.results,
                        plan->is_piped ? plan_embed(plan, source->text, source->length) : NULL);
}
