/* SPDX-License-Identifier: MIT */
/* Subcommands and their options. The same tables drive the parser and the help. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define ANY_NUMBER INT_MAX /* of operands */

struct flag {
	const char *name;
	char letter; /* or 0 */
	const char *argument; /* its name in the help, or NULL for a switch */
	const char *help;
	/* NULL until given. It points into argv, so that a seed can be wiped from there. */
	char *value;
};

struct command {
	const char *name;
	const char *operands;
	int min_operands, max_operands;
	/* The first operand ends the options: the rest is another program's command line. */
	bool options_first;
	const char *summary;
	const char *details;
	const char *examples;
	struct flag *const *flags; /* ends with NULL; is NULL if the build leaves the command out */
	/* If set, picks the value that counts when @flag is given @again, or refuses with NULL. */
	char *(*choose_value)(const struct flag *flag, char *again);
	/* @operands ends with NULL, as argv does. It returns only on success. */
	void (*run)(char *const operands[]);
};

#define FLAGS(...) ((struct flag *const[]){ __VA_ARGS__, NULL })
#define NO_FLAGS ((struct flag *const[]){ NULL })

extern const struct command bytes_command, bits_command, int_command, uuid_command, nanoid_command,
	token_command, shuffle_command, prime_command, status_command, reseed_command,
	selftest_command, bench_command, run_command, float_command, password_command,
	passphrase_command, sample_command, fill_command, verify_command;

/* Parses the words after the subcommand's name, and runs it or prints its help. */
void command_run(const struct command *command, char **words);
void command_print_help(const struct command *command);

/* A size or count from @min to @max. Anything else is wrong usage, reported under @name. */
uint64_t size_argument(const char *name, const char *text, uint64_t min, uint64_t max);

#endif
