/* studygate plot. */
#include "cli/output.h"
#include "cli/records.h"
#include "report/plot/plot.h"

extern const Command plot_command;

static ExitCode deliver(Visit *visit, void *context) {
    (void)context;
    if (visit->judgement) {
        GString *svg = arena_string(visit->record->arena);
        report_plot(svg, visit->judgement);
        output_result(svg);
    }
    return output_findings(&visit->record->findings, false);
}

static ExitCode run(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    Operands paths;
    if (!command_parse(&plot_command, argc, argv, options.flags, NULL, &paths))
        return EXIT_NO_ANSWER;
    return records_visit_one(&plot_command, &options, paths, &(Visitor){.deliver = deliver}, NULL);
}

const Command plot_command = {"plot", "RECORD", "Print an SVG of each value against its bound",
                              run};
