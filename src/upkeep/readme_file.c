/* What must change in one README, and in its plots, to agree with the records. */
#include "base/limits.h"
#include "document/yaml/yaml.h"
#include "markdown/markdown.h"
#include "upkeep/readmes.h"

/* Each is sought in the whole file, so for more sections than this it is quicker to parse all. */
enum { MOST_SOUGHT = 20 };

typedef struct {
    const Readmes *readmes;
    const ReadmeFile *file;
    const Outline *outline;
    Regions regions;
    Findings *findings;
    ReadmePlan plan;
} ReadmePlanner;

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

static void report_orphans(const ReadmePlanner *planner) {
    const Since *since = planner->readmes->since;
    g_autoptr(GHashTable) owned = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(owned, INDEX_SECTION);
    EACH (section, planner->file->sections)
        g_hash_table_add(owned, (char *)section->id);
    EACH (region, planner->regions) {
        if (g_hash_table_contains(owned, region->id) ||
            (since && !since_is_orphan(since, planner->file->path, region->id)))
            continue;
        findings_add(
            planner->findings, CODE_ORPHAN_SECTION,
            outline_span(planner->outline, outline_content(planner->outline, region->begin).start),
            "no record owns the section \"%s\"",
            text_excerpt(planner->findings->arena, region->id));
        findings_help(planner->findings,
                      "restore its record, or delete the section with its markers");
    }
}

/* The file with these sections. NULL after a finding: neither a wrong path nor a user's template
 * may spoil a file. */
static const Source *rewritten(const ReadmePlanner *planner, Splices splices) {
    Findings *findings = planner->findings, faults = {.arena = findings->arena};
    const Source *updated = splices_apply(findings->arena, planner->outline, splices);
    size_t region_count = planner->regions.count;
    EACH (splice, splices)
        region_count += splice->state == REGION_ABSENT;
    Span span = file_span(findings->arena, updated->path);
    Regions regions;
    if (holds_data(updated->path)) {
        findings_add(
            findings, CODE_UNWRITABLE, span,
            "this is a record, a policy or a data file, and studygate does not write into it");
        findings_help(findings, "name a Markdown file, such as README.md");
    } else if (updated->length > LIMIT_MARKDOWN_BYTES) {
        findings_add(findings, CODE_LIMIT, span,
                     "with its sections the file would be larger than the limit of 4 MiB");
    } else if (!regions_read(outline_read(findings->arena, updated), &regions, &faults) ||
               regions.count != region_count) {
        findings_add(findings, CODE_BAD_MARKER, span,
                     "the template writes a marker, or leaves a fence or a comment open");
    } else {
        return updated;
    }
    return NULL;
}

static const char REMEDY[] =
    "run `studygate readme`, and commit the result; to change the text, edit the record";

static void report_unwritten(const ReadmePlanner *planner, const OwnedSection *section,
                             const Splice *splice) {
    Findings *findings = planner->findings;
    size_t line = CLAMP(splice->line + 1, 1, MAX(planner->outline->line_count, 1));
    Span span = {planner->outline->source, (uint32_t)line, 1, UINT16_MAX};
    /* The index only warns, so that pull requests need not write it, and cannot conflict on it. */
    Code code = !planner->readmes->options.check          ? CODE_EDITED_SECTION
                : strcmp(section->id, INDEX_SECTION) == 0 ? CODE_STALE_INDEX
                                                          : CODE_STALE_README;
    if (splice->state == REGION_EDITED) {
        findings_add(findings, code, span, "the section \"%s\" was edited by hand", section->id);
        findings_help(findings,
                      "move that text outside the markers, or into %s; then run `studygate readme "
                      "--force`",
                      section->record);
    } else if (splice->state == REGION_RESTYLED) {
        findings_add(findings, code, span,
                     "the section \"%s\" differs from %s only in padding or style: a formatter has "
                     "probably rewritten it",
                     section->id, section->record);
        findings_help(findings,
                      "run `studygate readme`, and keep the formatter out. For Prettier, put "
                      "<!-- prettier-ignore-start --> above the section's markers and "
                      "<!-- prettier-ignore-end --> below them; for others, exclude this file");
    } else {
        findings_add(findings, code, span,
                     splice->region ? "the section \"%s\" no longer agrees with %s"
                                    : "the section \"%s\" of %s is missing",
                     section->id, section->record);
        findings_help(findings, "%s", REMEDY);
    }
}

static void report_plot_file(const ReadmePlanner *planner, const OwnedSection *section) {
    Findings *findings = planner->findings;
    Span span = file_span(findings->arena, section->plot_path);
    if (section->plot_is_foreign) {
        findings_add(
            findings, planner->readmes->options.check ? CODE_STALE_README : CODE_UNWRITABLE, span,
            "the plot of %s belongs here, and studygate did not draw this file", section->record);
        findings_help(findings, "rename or delete it, and run `studygate readme`");
        return;
    }
    findings_add(findings, CODE_STALE_README, span, "the plot of %s is %s", section->record,
                 g_file_test(section->plot_path, G_FILE_TEST_EXISTS) ? "out of date" : "missing");
    findings_help(findings, "%s", REMEDY);
}

/* Each section that is out of date is either written, with its plot, or shown in the patch. */
static void plan_sections(ReadmePlanner *planner) {
    ReadmeOptions options = planner->readmes->options;
    Arena *arena = planner->findings->arena;
    Splices written = {0}, shown = {0};
    FileTexts plots = {0};
    EACH (section, planner->file->sections) {
        if (section->plot && (options.check || section->plot_is_foreign))
            report_plot_file(planner, section);
        if (!options.check && (section->held_back || section->plot_is_foreign))
            continue;
        Splice splice = {section->id, section->text, .origin = section->origin};
        splice_compare(&splice, planner->outline, planner->regions, false);
        bool is_written = !options.check && (splice.state != REGION_EDITED || options.force);
        if (is_written && section->plot)
            *LIST_PUSH(arena, plots) =
                (FileText){section->plot_path, section->plot, strlen(section->plot)};
        if (splice.state == REGION_CURRENT)
            continue;
        if (is_written) {
            *LIST_PUSH(arena, written) = splice;
        } else {
            *LIST_PUSH(arena, shown) = splice;
            report_unwritten(planner, section, &splice);
        }
    }
    const Source *old = planner->outline->source, *new = NULL;
    if (shown.count > 0 && (new = rewritten(planner, shown)))
        planner->plan.patch =
            history_patch(arena, old, new, !g_file_test(old->path, G_FILE_TEST_EXISTS));
    if (written.count > 0 && !(new = rewritten(planner, written)))
        return;
    if (written.count > 0)
        *LIST_PUSH(arena, planner->plan.updates) = (FileText){old->path, new->text, new->length};
    EACH (plot, plots)
        *LIST_PUSH(arena, planner->plan.updates) = *plot;
}

static bool is_current(Arena *arena, const ReadmeFile *file, const Source *old) {
    Splices splices = {0};
    EACH (section, file->sections) {
        if (section->plot)
            return false;
        *LIST_PUSH(arena, splices) =
            (Splice){section->id, section->text, .origin = section->origin};
    }
    return splices.count <= MOST_SOUGHT && splices_are_current(old, splices);
}

ReadmePlan readme_file_plan(const Readmes *readmes, const ReadmeFile *file, Findings *findings) {
    const Source *old =
        g_file_test(file->path, G_FILE_TEST_EXISTS)
            ? file_read(file->path, LIMIT_MARKDOWN_BYTES, "a Markdown file", findings)
            : source_new(findings->arena, file->path, "", 0);
    /* A README that has nothing to do with studies may be in any state. */
    if (!old || file->contested ||
        (file->sections.count == 0 && !strcasestr(old->text, "studygate:")) ||
        !findings_require_utf8(findings, old) || is_current(findings->arena, file, old))
        return (ReadmePlan){0};
    ReadmePlanner planner = {readmes, file, outline_read(findings->arena, old),
                             .findings = findings};
    if (!regions_read(planner.outline, &planner.regions, findings))
        return (ReadmePlan){0};
    if (readmes->finds_orphans)
        report_orphans(&planner);
    plan_sections(&planner);
    return planner.plan;
}
