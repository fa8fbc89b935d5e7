/* The subcommands of `pr`. In each, argv[0] is the subcommand's word. */
#pragma once

#include "cli/command.h"

extern const Command pr_title_command, pr_body_command, pr_validate_command;
