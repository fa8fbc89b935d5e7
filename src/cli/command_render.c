/* studygate render. */
#include "base/limits.h"
#include "cli/output.h"
#include "cli/records.h"
#include "report/section/section.h"
#include "upkeep/readmes.h"

extern const Command render_command;

static ExitCode deliver(Visit *visit, void *context) {
    const Source *template =
        context || !visit->judgement ? context : readmes_policy_template(visit->record);
    Findings *findings = &visit->record->findings;
    g_autoptr(GString) section = g_string_new(NULL);
    if (visit->judgement && findings_worst(findings) < LEVEL_INVALID &&
        report_section(section, visit->judgement, template, NULL, findings))
        output_markdown(section->str);
    return output_findings(findings, false);
}

static ExitCode run(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *template_path = NULL;
    const GOptionEntry flags[] = {{"template", 0, 0, G_OPTION_ARG_FILENAME, &template_path,
                                   "Lay the section out with this Mustache file", "FILE"},
                                  G_OPTION_ENTRY_NULL};
    Operands operands;
    if (!command_parse(&render_command, argc, argv, flags, options.flags, &operands))
        return EXIT_NO_ANSWER;
    Findings findings = {.arena = options.arena};
    Source *template = template_path
                           ? file_read(template_path, LIMIT_MARKDOWN_BYTES, "a template", &findings)
                           : NULL;
    if (template_path && !template)
        return output_findings(&findings, false);
    return records_visit_one(&render_command, &options, operands, &(Visitor){.deliver = deliver},
                             template);
}

const Command render_command = {"render", "RECORD", "Print a study's README section", run};
