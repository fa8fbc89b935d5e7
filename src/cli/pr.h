/* The subcommands of `pr`. In each, argv[0] is the subcommand's word. */
#pragma once

#include "cli/command.h"

extern const Command pr_title_command, pr_body_command, pr_validate_command;

/* Reads a Markdown file, or standard input for "-", and prints what is wrong with it. */
ExitCode pr_read_description(const Source **body, Arena *arena, const char *path);
