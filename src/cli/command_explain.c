/* studygate explain: prints an entry of the findings or of the glossary. */
#include "base/asset.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

#include <string.h>

extern const Command explain_command;

/* Both pages have one heading of level 3 for each name. Prints the entry for `wanted`, if there is
 * one, and returns whether there was. */
static bool explain_from(const char *page, const char *wanted, Words *names) {
    g_auto(GStrv) entries = g_strsplit(asset_text(page), "\n### ", -1);
    for (char **entry = entries + 1; *entry; entry++) {
        const char *name = arena_strndup(names->arena, *entry, strcspn(*entry, "\n"));
        words_add(names, name);
        g_autofree char *hyphenated = g_strdelimit(g_strdup(name), " ", '-');
        if (g_ascii_strcasecmp(hyphenated, wanted) != 0)
            continue;
        char *next_group = strstr(*entry, "\n## ");
        if (next_group)
            *next_group = '\0';
        puts(g_strchomp(*entry));
        return true;
    }
    return false;
}

static ExitCode run(int argc, char **argv) {
    Operands operands;
    if (!command_parse(&explain_command, argc, argv, NULL, NULL, &operands))
        return EXIT_NO_ANSWER;
    g_autoptr(Arena) arena = arena_new();
    Words typed = {arena, (const char **)operands.items, operands.count};
    const char *phrase = words_join(&typed, " ", " ");
    const char *wanted = g_strdelimit(arena_strdup(arena, phrase), " ", '-');
    Words names = {.arena = arena};
    bool is_code = explain_from("docs/findings.md", wanted, &names);
    const char *codes = words_join(&names, ", ", ", ");
    size_t code_count = names.count;
    if (is_code || explain_from("docs/glossary.md", wanted, &names))
        return EXIT_WELL;
    const char *nearest = *phrase ? words_nearest(&names, phrase) : NULL;
    if (nearest)
        return command_usage_error(
            &explain_command, "\"%s\" is neither a finding's code nor a term; did you mean \"%s\"?",
            phrase, nearest);
    Words terms = {arena, names.items + code_count, names.count - code_count};
    return command_usage_error(&explain_command, "name a term (%s) or a finding's code (%s)",
                               words_join(&terms, ", ", ", "), codes);
}

const Command explain_command = {
    "explain", "CODE|TERM", "Say what a finding or a term means, and how to mend a finding", run};
