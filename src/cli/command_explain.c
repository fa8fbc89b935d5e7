#include "base/asset.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

#include <string.h>

/* docs/findings.md has one such heading for each code, under headings of level 2. */
#define CODE_HEADING "\n### "

extern const Command explain_command;

static ExitCode run(int argc, char **argv) {
    Operands operands;
    if (!command_parse(&explain_command, argc, argv, NULL, NULL, &operands))
        return EXIT_NO_ANSWER;
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) sections = g_strsplit(asset_text("docs/findings.md"), CODE_HEADING, -1);
    Words codes = {.arena = arena};
    for (char **section = sections + 1; *section; section++) {
        const char *code = arena_strndup(arena, *section, strcspn(*section, "\n"));
        words_add(&codes, code);
        if (operands.count != 1 || g_ascii_strcasecmp(code, operands.items[0]) != 0)
            continue;
        char *next_group = strstr(*section, "\n## ");
        if (next_group)
            *next_group = '\0';
        puts(g_strchomp(*section));
        return EXIT_WELL;
    }
    const char *nearest = operands.count == 1 ? words_nearest(&codes, operands.items[0]) : NULL;
    if (nearest)
        return command_usage_error(&explain_command,
                                   "no finding has the code \"%s\"; did you mean \"%s\"?",
                                   operands.items[0], nearest);
    return command_usage_error(&explain_command, "name one of the codes: %s",
                               words_join(&codes, ", ", ", "));
}

const Command explain_command = {"explain", "CODE", "Say what a finding means, and how to mend it",
                                 run};
