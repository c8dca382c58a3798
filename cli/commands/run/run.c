// SPDX-License-Identifier: MIT
/* Preloads the library of dropin/preload/, which decides in each process, and becomes the program. */
#include <stdlib.h>

#include "cli/commands/run/environment.h"
#include "cli/commands/run/exec.h"
#include "cli/commands/run/filters.h"
#include "cli/commands/run/report.h"
#include "cli/generator.h"
#include "dropin/settings.h"

static struct flag report_flag = { "report", 0, NULL, "At exit, tell what each route served",
				   NULL };
static struct flag no_openssl_flag = { "no-openssl", 0, NULL, "Leave OpenSSL as it is", NULL };
static struct flag no_preload_flag = { "no-preload", 0, NULL,
				       "Leave getrandom and the like to libc", NULL };

static void enable_routes(void)
{
	long filters = count_harmless_filters();

	if (filters < 0) {
		warning("nothing is served, since a seccomp filter may forbid starting the library");
		return;
	}
	set_variable(FILTERS_VARIABLE, format_text("%ld", filters));
	if (no_openssl_flag.value)
		set_variable(WITHOUT_VARIABLE, WITHOUT_OPENSSL_ROUTE);
	else if (no_preload_flag.value)
		set_variable(WITHOUT_VARIABLE, WITHOUT_LIBC_ROUTE);
	else
		unsetenv(WITHOUT_VARIABLE);
#ifdef WITHOUT_OPENSSL
	if (!no_openssl_flag.value)
		warning("OpenSSL is left as it is, since fastrand was built without OpenSSL 3's headers (on Debian: libssl-dev)");
#endif
	enable_preload();
}

static void run_program(char *const operands[])
{
	if (requested_algorithm())
		set_variable("FASTRAND_ALGORITHM", requested_algorithm());
	if (!no_openssl_flag.value || !no_preload_flag.value)
		enable_routes();
	if (report_flag.value)
		run_with_report(operands);
	exec_program(operands);
}

const struct command run_command = {
	.name = "run",
	.operands = " [--] PROGRAM [ARGUMENT]...",
	.min_operands = 1,
	.max_operands = ANY_NUMBER,
	.options_first = true,
	.summary = "Run a program with its random bytes served by fastrand",
	.details = "Serves OpenSSL's RAND_bytes, and libc's getrandom, getentropy and arc4random,\n"
		   "in PROGRAM and all that it starts. See fastrand-run(1).\n",
	.examples = "  fastrand run -- node server.js\n"
		    "  fastrand run --report -- python3 -c 'import uuid; uuid.uuid4()'\n",
	.flags = FLAGS(&report_flag, &no_openssl_flag, &no_preload_flag, &algorithm_flag),
	.run = run_program,
};
