// SPDX-License-Identifier: MIT
/* Stand-ins for the subcommands whose library the build lacks. */
#include <stddef.h>

#include "cli/command.h"
#include "cli/json.h"

#ifdef WITHOUT_GMP
static void refuse_prime(char *const operands[])
{
	(void)operands;
	fail_left_out("prime", "GMP", "libgmp-dev");
}

const struct command prime_command = {
	.name = "prime",
	.summary = "(Left out: built without GMP)",
	.run = refuse_prime,
};
#endif

#ifdef WITHOUT_JANSSON
static void refuse_status(char *const operands[])
{
	(void)operands;
	require_jansson("status");
}

const struct command status_command = {
	.name = "status",
	.summary = "(Left out: built without Jansson)",
	.run = refuse_status,
};
#endif
