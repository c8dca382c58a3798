// SPDX-License-Identifier: MIT
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/descriptor.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/spelling.h"

static const struct command *const commands[] = {
	&bytes_command,	 &bits_command,	  &int_command,	     &float_command,	  &uuid_command,
	&nanoid_command, &token_command,  &password_command, &passphrase_command, &shuffle_command,
	&sample_command, &prime_command,  &fill_command,     &verify_command,	  &run_command,
	&status_command, &reseed_command, &selftest_command, &bench_command,	  NULL,
};

static void print_overview(void)
{
	puts("Usage: fastrand SUBCOMMAND [OPTION]... [OPERAND]...\n"
	     "\n"
	     "Fast, cryptographically secure random bytes, numbers and identifiers.\n"
	     "\n"
	     "Subcommands:");
	for (const struct command *const *command = commands; *command; command++)
		printf("  %-12s%s\n", (*command)->name, (*command)->summary);
	puts("\n"
	     "Options:\n"
	     "  -h, --help     Show this help; after a subcommand, its options and examples\n"
	     "  -V, --version  Show the version\n"
	     "\n"
	     "Examples:\n"
	     "  fastrand bytes 1G >file\n"
	     "  fastrand bytes 32 --hex\n"
	     "  fastrand int 1 6 -n 3\n"
	     "  fastrand password\n"
	     "  fastrand fill /dev/sdX --verify\n"
	     "  fastrand shuffle --seed 'trial 7' names.txt\n"
	     "\n"
	     "With --seed the output repeats, and a guessable seed gives guessable output.\n"
	     "The exit status is 0, 1 for a failure, or 2 for wrong usage. See fastrand(1).");
}

static const struct command *find_command(const char *name)
{
	struct spelling spelling = { .word = name, .len = strlen(name) };

	for (const struct command *const *command = commands; *command; command++) {
		if (!strcmp(name, (*command)->name))
			return *command;
		spelling_consider(&spelling, (*command)->name);
	}
	if (name[0] == '-')
		fail_usage("a subcommand must come before '%.*s'; see 'fastrand --help'",
			   (int)strcspn(name, "="), name);
	spelling_consider(&spelling, "help");
	if (spelling.nearest)
		fail_usage("unknown subcommand '%s'; did you mean '%s'?", name, spelling.nearest);
	fail_usage("unknown subcommand '%s'; see 'fastrand --help'", name);
}

int main(int argc, char **argv)
{
	static char error_line[BUFSIZ];

	setvbuf(stderr, error_line, _IOLBF, sizeof(error_line));
	descriptor_hold_standard();
	if (argc < 2)
		fail_usage("a subcommand is needed; see 'fastrand --help'");
	/*
	 * As errors from write(), these leave by exit(), which wipes and tidies up. Another program
	 * would inherit that they are ignored.
	 */
	if (strcmp(argv[1], run_command.name) != 0) {
		signal(SIGPIPE, SIG_IGN);
		signal(SIGXFSZ, SIG_IGN);
	}

	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
		puts("fastrand " FASTRAND_VERSION);
	else if (!strcmp(argv[1], "help") && argc > 2)
		command_print_help(find_command(argv[2]));
	else if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		print_overview();
	else
		command_run(find_command(argv[1]), argv + 2);

	output_close();
	if (fflush(stdout) || ferror(stdout))
		output_fail(-errno);
	return EXIT_SUCCESS;
}
