#include "upkeep/readme_file.h"

#include "base/limits.h"
#include "base/text.h"
#include "markdown/marker.h"
#include "project/file.h"
#include "upkeep/patch.h"

#include <string.h>

#define REMEDY "run `studygate readme`, and commit the result; to change the text, edit the record"

/* A file that is not there yet is an empty one. */
static const Source *read_or_empty(const char *path, size_t limit, const char *what,
                                   Findings *findings) {
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return file_read(path, limit, what, findings);
    return source_new(findings->arena, path, "", 0);
}

static void report_orphans(const ReadmeFile *file, const Outline *outline, Regions regions,
                           Findings *findings) {
    g_autoptr(GHashTable) owned = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (section, file->sections)
        g_hash_table_add(owned, (char *)section->id);
    EACH (region, regions) {
        if (g_hash_table_contains(owned, region->id))
            continue;
        findings_add(findings, LEVEL_ERROR, "orphan-section",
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
        findings_add(findings, LEVEL_INVALID, "limit", (Span){.source = updated},
                     "with its sections the file would be larger than the limit of 4 MiB");
    else if (!marker_find_regions(outline_read(findings->arena, updated), &regions, &faults) ||
             regions.count != region_count)
        findings_add(findings, LEVEL_INVALID, "bad-marker", (Span){.source = updated},
                     "the template writes a marker, or leaves a fence or a comment open");
    else
        return true;
    return false;
}

/* No file changes without the user being told, so a failed print stops the write. */
static bool announce_and_write(const char *path, const char *text, ReadmeMode mode,
                               Findings *findings) {
    GString *line = g_string_append(arena_string(findings->arena), "writing ");
    text_append_safe(line, path);
    return mode.print(g_string_append_c(line, '\n')) &&
           file_write(path, text, strlen(text), findings);
}

static bool process_plot(const OwnedSection *section, ReadmeMode mode, Findings *findings) {
    const Source *old = read_or_empty(section->plot_path, LIMIT_EVIDENCE_BYTES, "a plot", findings);
    if (!old)
        return false;
    /* git may have given it CRLF. */
    GString *text =
        g_string_append_len(arena_string(findings->arena), old->text, (gssize)old->length);
    if (strchr(text->str, '\r'))
        g_string_replace(text, "\r\n", "\n", 0);
    if (text->len == strlen(section->plot) && strcmp(text->str, section->plot) == 0)
        return false;
    if (mode.check) {
        findings_add(findings, LEVEL_ERROR, "stale-readme", (Span){.source = old},
                     "the plot of %s is %s", section->record,
                     old->length ? "out of date" : "missing");
        findings_help(findings, REMEDY);
    } else {
        announce_and_write(section->plot_path, section->plot, mode, findings);
    }
    return true;
}

static void report_stale(const Source *old, const Splice *splice, const char *record,
                         Findings *findings) {
    findings_add(findings, LEVEL_ERROR, "stale-readme",
                 (Span){old, (uint32_t)splice->first_change, 1, UINT16_MAX},
                 splice->was_absent ? "the section \"%s\" of %s is missing"
                                    : "the section \"%s\" no longer agrees with %s",
                 splice->id, record);
    findings_help(findings, REMEDY);
}

/* False when the file could not be brought up to date, or checked. */
static bool process_sections(const ReadmeFile *file, const Outline *outline, Regions regions,
                             ReadmeMode mode, bool *differs, Findings *findings) {
    Arena *arena = findings->arena;
    Splice *splices = ARENA_NEW(arena, Splice, file->sections.count);
    size_t count = 0, region_count = regions.count;
    EACH (section, file->sections)
        if (mode.check || !section->held_back)
            splices[count++] = (Splice){.id = section->id, .text = section->text};
    GString *text = arena_string(arena);
    splice_sections(text, outline, regions, splices, count);
    for (size_t i = 0; i < count; i++) {
        *differs |= splices[i].first_change > 0;
        region_count += splices[i].was_absent;
    }
    const Source *updated = source_new(arena, file->path, text->str, text->len);
    if (!*differs)
        return true;
    if (!is_sound(updated, region_count, findings))
        return false;
    if (!mode.check)
        return announce_and_write(file->path, text->str, mode, findings);
    GString *diff = arena_string(arena);
    patch_append(diff, outline->source, updated, !g_file_test(file->path, G_FILE_TEST_EXISTS));
    mode.print(diff);
    for (size_t i = 0; i < count; i++)
        if (splices[i].first_change)
            report_stale(outline->source, &splices[i], file->sections.items[i].record, findings);
    return true;
}

bool readme_file_process(const ReadmeFile *file, ReadmeMode mode, Findings *findings) {
    const Source *old =
        read_or_empty(file->path, LIMIT_MARKDOWN_BYTES, "a Markdown file", findings);
    /* A README that has nothing to do with studies may be in any state. */
    if (!old || file->contested ||
        (file->sections.count == 0 && !strcasestr(old->text, "studygate:")) ||
        !findings_require_utf8(findings, old))
        return false;
    const Outline *outline = outline_read(findings->arena, old);
    Regions regions;
    if (!marker_find_regions(outline, &regions, findings))
        return false;
    if (mode.find_orphans)
        report_orphans(file, outline, regions, findings);
    bool differs = false;
    if (process_sections(file, outline, regions, mode, &differs, findings))
        EACH (section, file->sections)
            if (section->plot && (mode.check || !section->held_back))
                differs |= process_plot(section, mode, findings);
    return differs;
}
