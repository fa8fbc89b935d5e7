/* What the subcommands of `pr` share. In each, argv[0] is the subcommand's word. */
#pragma once

#include "cli/command.h"

extern const Command pr_validate_command;

/* A Markdown file in UTF-8, or standard input for "-". NULL after a finding. */
const Source *pr_read_description(const char *path, Findings *findings);
