/* studygate schema: prints a built-in JSON Schema. */
#include "base/asset.h"
#include "cli/command.h"

#include <stdio.h>

extern const Command schema_command;

static ExitCode run(int argc, char **argv) {
    static const char *const names[] = {"record", "policy", "output", "diff", NULL};
    static const char *const paths[] = {"schemas/study.schema.json", "schemas/policy.schema.json",
                                        "schemas/output.schema.json", "schemas/diff.schema.json"};
    Operands operands;
    if (!command_parse(&schema_command, argc, argv, NULL, NULL, &operands))
        return EXIT_NO_ANSWER;
    if (operands.count > 1)
        return command_usage_error(&schema_command, "name one schema");
    int which = command_choice(&schema_command, "the schema",
                               operands.count ? operands.items[0] : NULL, names);
    if (which < 0)
        return EXIT_NO_ANSWER;
    fputs(asset_text(paths[which]), stdout);
    return EXIT_WELL;
}

const Command schema_command = {
    "schema", "[record|policy|output|diff]",
    "Print the JSON Schema of a record, a policy, or a command's output", run};
