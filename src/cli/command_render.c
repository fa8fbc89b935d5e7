#include "base/limits.h"
#include "cli/output.h"
#include "cli/records.h"
#include "project/file.h"
#include "report/section/section.h"

extern const Command render_command;

typedef struct {
    Layout layout;
    const Source *template;
} Request;

static ExitCode deliver(Visit *visit, void *context) {
    const Request *request = context;
    Findings *findings = &visit->record->findings;
    g_autoptr(GString) section = g_string_new(NULL);
    if (visit->judgement && report_section(section, visit->judgement, request->layout,
                                           request->template, NULL, findings))
        output_markdown(request->layout == LAYOUT_1
                            ? text_without_commands(findings->arena, section->str, section->str)
                            : section->str);
    return output_findings(findings, false);
}

static ExitCode run(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *template_path = NULL;
    int layout = LAYOUT_2;
    const GOptionEntry flags[] = {{"template", 0, 0, G_OPTION_ARG_FILENAME, &template_path,
                                   "Lay the section out with this Mustache file", "FILE"},
                                  {"layout", 0, 0, G_OPTION_ARG_INT, &layout,
                                   "2 (the default), or 1 for the section of release 1.0", "N"},
                                  G_OPTION_ENTRY_NULL};
    Operands operands;
    if (!command_parse(&render_command, argc, argv, flags, options.flags, &operands))
        return EXIT_NO_ANSWER;
    if (layout != LAYOUT_1 && layout != LAYOUT_2)
        return command_usage_error(&render_command, "--layout is 1 or 2, not %d", layout);
    Findings findings = {.arena = options.arena};
    Source *template = template_path
                           ? file_read(template_path, LIMIT_MARKDOWN_BYTES, "a template", &findings)
                           : NULL;
    if (template_path && !template)
        return output_findings(&findings, false);
    return records_visit_one(&render_command, &options, operands, &(Visitor){.deliver = deliver},
                             &(Request){(Layout)layout, template});
}

const Command render_command = {"render", "RECORD", "Print a study's README section", run};
