#include "upkeep/readme_file.h"

#include "base/limits.h"
#include "base/text.h"
#include "document/yaml/yaml.h"
#include "markdown/marker.h"
#include "project/file.h"
#include "upkeep/patch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

/* The lock is on the folder, since the file is replaced by another and may not exist yet. Where it
 * cannot be had, the write either fails with its cause or goes ahead without it. */
void readme_file_lock(Arena *arena, const char *path) {
    g_autofree char *target = file_resolve(NULL, path, NULL);
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    g_mkdir_with_parents(folder, 0777);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    arena_adopt(arena, arena_copy(arena, &descriptor, sizeof descriptor), close_descriptor);
    flock(descriptor, LOCK_EX);
}

/* A record may have any name, and one with a syntax error is still a record. */
static bool holds_data(const char *path) {
    g_autofree char *target = file_resolve(NULL, path, NULL);
    if (g_regex_match_simple("\\.(ya?ml|jsonl?|[ct]sv)$", target ? target : path, G_REGEX_CASELESS,
                             0))
        return true;
    g_autoptr(Arena) arena = arena_new();
    Findings ignored = {.arena = arena};
    const Source *source = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                               ? file_read(path, LIMIT_RECORD_BYTES, "a record", &ignored)
                               : NULL;
    return source && g_strcmp0(node_get_text(yaml_read(source, &ignored), "format"), "1") == 0;
}

bool readme_file_may_write(const char *path, Findings *findings) {
    if (!holds_data(path))
        return true;
    findings_add(findings, CODE_UNWRITABLE,
                 (Span){.source = source_new(findings->arena, path, NULL, 0)},
                 "this is a record, a policy or a data file, and studygate does not write into it");
    findings_help(findings, "name a Markdown file, such as README.md");
    return false;
}

static void report_orphans(const ReadmeFile *file, const Outline *outline, Regions regions,
                           const Since *since, Findings *findings) {
    g_autoptr(GHashTable) owned = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (section, file->sections)
        g_hash_table_add(owned, (char *)section->id);
    EACH (region, regions) {
        if (g_hash_table_contains(owned, region->id) ||
            (since && !since_is_orphan(since, file->path, region->id)))
            continue;
        findings_add(findings, CODE_ORPHAN_SECTION,
                     outline_span(outline, region->begin, outline->lines[region->begin].content),
                     "no record owns the section \"%s\"",
                     text_excerpt(findings->arena, region->id));
        findings_help(findings, "restore its record, or delete the section with its markers");
    }
}

/* What a user's template wrote must not spoil the file for the next run. */
static bool is_sound(const Source *updated, size_t region_count, Findings *findings) {
    Findings faults = {.arena = findings->arena};
    Regions regions;
    if (updated->length > LIMIT_MARKDOWN_BYTES)
        findings_add(findings, CODE_LIMIT, (Span){.source = updated},
                     "with its sections the file would be larger than the limit of 4 MiB");
    else if (!marker_find_regions(outline_read(findings->arena, updated), &regions, &faults) ||
             regions.count != region_count)
        findings_add(findings, CODE_BAD_MARKER, (Span){.source = updated},
                     "the template writes a marker, or leaves a fence or a comment open");
    else
        return true;
    return false;
}

static void add_remedy(Findings *findings) {
    findings_help(
        findings,
        "run `studygate readme`, and commit the result; to change the text, edit the record");
}

static void plan_plot(ReadmePlan *plan, const OwnedSection *section, ReadmeMode mode,
                      Findings *findings) {
    const char *path = section->plot_path;
    if (mode.check) {
        findings_add(findings, CODE_STALE_README,
                     (Span){.source = source_new(findings->arena, path, NULL, 0)},
                     "the plot of %s is %s", section->record,
                     g_file_test(path, G_FILE_TEST_EXISTS) ? "out of date" : "missing");
        add_remedy(findings);
    } else if (!section->held_back && readme_file_may_write(path, findings)) {
        *LIST_PUSH(findings->arena, plan->updates) = (FileUpdate){path, section->plot};
    }
}

static void report_stale(const Source *old, const Splice *splice, const char *record,
                         Findings *findings) {
    Span span = {old, (uint32_t)splice->first_change, 1, UINT16_MAX};
    if (splice->only_restyled) {
        findings_add(findings, CODE_STALE_README, span,
                     "the section \"%s\" differs from %s only in padding or style: a formatter has "
                     "probably rewritten it",
                     splice->id, record);
        findings_help(findings,
                      "run `studygate readme`, and keep the formatter out. For Prettier, put "
                      "<!-- prettier-ignore-start --> above the section's markers and "
                      "<!-- prettier-ignore-end --> below them; for others, exclude this file");
        return;
    }
    findings_add(findings, CODE_STALE_README, span,
                 splice->was_absent ? "the section \"%s\" of %s is missing"
                                    : "the section \"%s\" no longer agrees with %s",
                 splice->id, record);
    add_remedy(findings);
}

/* False when the file cannot be brought up to date. */
static bool plan_sections(ReadmePlan *plan, const ReadmeFile *file, const Outline *outline,
                          Regions regions, ReadmeMode mode, Findings *findings) {
    Arena *arena = findings->arena;
    Splice *splices = ARENA_NEW(arena, Splice, file->sections.count);
    size_t count = 0, region_count = regions.count;
    EACH (section, file->sections)
        if (mode.check || !section->held_back)
            splices[count++] = (Splice){.id = section->id, .text = section->text};
    GString *text = arena_string(arena);
    splice_sections(text, outline, regions, splices, count);
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        differs |= splices[i].first_change > 0;
        region_count += splices[i].was_absent;
    }
    if (!differs)
        return true;
    const Source *updated = source_new(arena, file->path, text->str, text->len);
    if (!readme_file_may_write(file->path, findings) || !is_sound(updated, region_count, findings))
        return false;
    if (!mode.check) {
        *LIST_PUSH(arena, plan->updates) = (FileUpdate){file->path, text->str};
        return true;
    }
    GString *patch = arena_string(arena);
    patch_append(patch, outline->source, updated, !g_file_test(file->path, G_FILE_TEST_EXISTS));
    plan->patch = patch->str;
    for (size_t i = 0; i < count; i++)
        if (splices[i].first_change)
            report_stale(outline->source, &splices[i], file->sections.items[i].record, findings);
    return true;
}

ReadmePlan readme_file_plan(const ReadmeFile *file, ReadmeMode mode, Findings *findings) {
    ReadmePlan plan = {0};
    const Source *old =
        g_file_test(file->path, G_FILE_TEST_EXISTS)
            ? file_read(file->path, LIMIT_MARKDOWN_BYTES, "a Markdown file", findings)
            : source_new(findings->arena, file->path, "", 0);
    /* A README that has nothing to do with studies may be in any state. */
    if (!old || file->contested ||
        (file->sections.count == 0 && !strcasestr(old->text, "studygate:")) ||
        !findings_require_utf8(findings, old))
        return plan;
    const Outline *outline = outline_read(findings->arena, old);
    Regions regions;
    if (!marker_find_regions(outline, &regions, findings))
        return plan;
    if (mode.find_orphans)
        report_orphans(file, outline, regions, mode.since, findings);
    if (plan_sections(&plan, file, outline, regions, mode, findings))
        EACH (section, file->sections)
            if (section->plot)
                plan_plot(&plan, section, mode, findings);
    return plan;
}
