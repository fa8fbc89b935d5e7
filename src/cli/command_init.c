/* studygate init: prints a starter record or policy. */
#include "base/asset.h"
#include "cli/command.h"
#include "cli/output.h"
#include "document/schema/schema.h"

extern const Command init_command;

static bool is_id(const char *text) {
    g_autoptr(Arena) arena = arena_new();
    const Schema *id = schema_definition(schema_built_in(arena, "schemas/study.schema.json"), "id");
    return g_str_is_ascii(text) && schema_validate(id, node_new_text(arena, text), NULL);
}

static ExitCode run(int argc, char **argv) {
    Operands operands;
    gboolean policy = FALSE;
    const GOptionEntry flags[] = {{"policy", 0, 0, G_OPTION_ARG_NONE, &policy,
                                   "Print a starter studygate.yaml, and not a record", NULL},
                                  G_OPTION_ENTRY_NULL};
    if (!command_parse(&init_command, argc, argv, flags, NULL, &operands))
        return EXIT_NO_ANSWER;
    if (policy && operands.count > 0)
        return command_usage_error(&init_command, "a policy is for all families, so name none");
    if (policy) {
        fputs(asset_text("templates/starter-policy.yaml"), stdout);
        return EXIT_WELL;
    }
    if (operands.count != 1)
        return command_usage_error(&init_command, "name one family, such as openfold3");
    if (!is_id(operands.items[0]))
        return command_usage_error(&init_command,
                                   "\"%s\" is not an id: start with a letter or a digit, and go on "
                                   "with letters, digits and _ . + -",
                                   operands.items[0]);
    g_autoptr(GString) record = g_string_new(asset_text("templates/starter.yaml"));
    g_string_replace(record, "@FAMILY@", operands.items[0], 0);
    output_result(record);
    return EXIT_WELL;
}

const Command init_command = {"init", "FAMILY | --policy",
                              "Print a commented starter record or policy", run};
