/* Reads a command's flags, and prints its help. */
#include "cli/command.h"

#include "base/asset.h"
#include "base/text.h"
#include "cli/output.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

ExitCode command_usage_error(const Command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    output_error("%s", reason);
    fprintf(stderr, "usage: studygate %s [OPTION...]%s%s\n", command->name,
            *command->operands ? " " : "", command->operands);
    return EXIT_NO_ANSWER;
}

/* The commands of the first console block under the command's heading in the manual. */
static void append_example(GString *help, const Command *command) {
    g_autofree char *heading = g_strdup_printf("\n### %s\n", command->name);
    const char *at = strstr(asset_text("docs/commands.md"), heading);
    at = at ? strstr(at, "\n```console\n") : NULL;
    if (!at)
        return;
    g_string_append(help, "\nExample:\n");
    while ((at = strchr(at + 1, '\n')) && !g_str_has_prefix(at, "\n```"))
        if (g_str_has_prefix(at, "\n$ "))
            g_string_append_printf(help, "  %.*s\n", (int)strcspn(at + 1, "\n"), at + 1);
}

static void print_help(const Command *command, const GOptionEntry *const *tables) {
    g_autoptr(GString) help = g_string_new(NULL);
    g_string_printf(help, "usage: studygate %s [OPTION...]%s%s\n\n%s.\n\nOptions:\n", command->name,
                    *command->operands ? " " : "", command->operands, command->summary);
    for (size_t i = 0; i < 3; i++)
        for (const GOptionEntry *flag = tables[i]; flag && flag->long_name; flag++) {
            g_autofree char *form = g_strjoin(" ", flag->long_name, flag->arg_description, NULL);
            g_string_append_printf(help, "  --%-26s  %s\n", form, flag->description);
        }
    append_example(help, command);
    output_result(help);
}

/* Memory that runs out is exit 2 with a message, and not death by a signal. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          void *data) {
    if (strstr(message, "failed to allocate")) {
        fputs("studygate: error: memory ran out; raise its limit, or make the input smaller\n",
              stderr);
        _exit(EXIT_NO_ANSWER);
    }
    g_log_default_handler(domain, level, message, data);
}

bool command_parse(const Command *command, int argc, char **argv, const GOptionEntry *flags,
                   const GOptionEntry *more_flags, Operands *operands) {
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    /* GLib's own help is not ASCII, and goes through the locale. */
    gboolean help = FALSE;
    const GOptionEntry help_flag[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Print this help", NULL}, G_OPTION_ENTRY_NULL};
    const GOptionEntry *const tables[] = {flags, more_flags, help_flag};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (tables[i])
            g_option_context_add_main_entries(context, tables[i], NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        command_usage_error(command, "%s", error->message);
        return false;
    }
    if (help) {
        print_help(command, tables);
        exit((int)output_finish(EXIT_WELL));
    }
    *operands = (Operands){argv + 1, 0};
    bool flags_ended = false;
    for (int i = 1; i < argc; i++)
        if (!flags_ended && strcmp(argv[i], "--") == 0)
            flags_ended = true;
        else
            operands->items[operands->count++] = argv[i];
    return true;
}

int command_choice(const Command *command, const char *flag, const char *word,
                   const char *const *choices) {
    g_autoptr(Arena) arena = arena_new();
    Words known = {.arena = arena};
    for (int i = 0; choices[i]; i++) {
        if (!word || g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;
        words_add(&known, choices[i]);
    }
    command_usage_error(command, "%s cannot be \"%s\"; %s", flag, word,
                        words_suggest(&known, word));
    return -1;
}
