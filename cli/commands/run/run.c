// SPDX-License-Identifier: MIT
/* Sets the environment that turns on the two parts in dropin/, and becomes the program. */
#include "cli/commands/run/run.h"

#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/generator.h"

#define PRELOAD "libfastrand-preload.so"
/* As in the shell. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static struct flag report_flag = { "report", 0, NULL, "At exit, tell what each route served",
				   NULL };
static struct flag no_openssl_flag = { "no-openssl", 0, NULL, "Leave OpenSSL as it is", NULL };
static struct flag no_preload_flag = { "no-preload", 0, NULL,
				       "Leave getrandom and the like to libc", NULL };

char *format_text(const char *format, ...)
{
	va_list arguments;
	char *text;
	int len;

	va_start(arguments, format);
	len = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (len < 0)
		fail("out of memory");
	return text;
}

void set_variable(const char *name, const char *value)
{
	if (setenv(name, value, 1))
		fail("out of memory");
}

/* Last, so that the caller's own libraries keep the first word. */
static void append_to_list(const char *variable, const char *entry)
{
	const char *list = getenv(variable);

	if (!list || !*list)
		set_variable(variable, entry);
	else if (!strstr(format_text(":%s:", list), format_text(":%s:", entry)))
		set_variable(variable, format_text("%s:%s", list, entry));
}

/* By way of the command's own place, so that a prefix can be moved or staged. */
static const char *find_dropin_folder(void)
{
	static const char *const places[] = { "dropin", "../lib/fastrand" };
	char *command = realpath("/proc/self/exe", NULL);
	const char *home;

	if (!command)
		fail("cannot find the command's folder in /proc/self/exe: %s", strerror(errno));
	home = dirname(command);
	for (size_t i = 0; i < sizeof(places) / sizeof(*places); i++) {
		char *preload = realpath(format_text("%s/%s/" PRELOAD, home, places[i]), NULL);

		if (preload)
			return dirname(preload);
	}
	fail("'%s/%s/" PRELOAD "' is missing; build or install fastrand again", home, places[1]);
}

static void enable_preload(const char *folder)
{
	if (strpbrk(folder, ":;$"))
		fail("nothing can be preloaded from '%s', since the loader gives ':', ';' and '$' a meaning",
		     folder);
	/* A space ends an entry of LD_PRELOAD, but not one of LD_LIBRARY_PATH. */
	if (strchr(folder, ' ')) {
		append_to_list("LD_LIBRARY_PATH", folder);
		append_to_list("LD_PRELOAD", PRELOAD);
	} else {
		append_to_list("LD_PRELOAD", format_text("%s/" PRELOAD, folder));
	}
}

/* The preloaded library decides for itself, but has no place of its own to say so. */
static const char *find_why_kernel_is_safer(void)
{
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	int error = fastrand_get_status(&status);

	if (error)
		return fastrand_strerror(error);
	if (!(status.flags & FASTRAND_STATUS_BEHIND_KERNEL))
		return NULL;
	return format_text("it can detect clones of this machine and the library cannot (%s)",
			   status.clone_detection_problem);
}

void exec_program(char *const words[])
{
	int error;

	execvp(words[0], words);
	error = errno;
	warning("cannot run '%s': %s", words[0], strerror(error));
	exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static void run_program(char *const operands[])
{
	struct run_plan plan = { "--no-preload is given", "--no-openssl is given", NULL };
	const char *folder = find_dropin_folder();

	if (requested_algorithm())
		set_variable("FASTRAND_ALGORITHM", requested_algorithm());
	if (!no_preload_flag.value) {
		enable_preload(folder);
		plan.preload_is_off = NULL;
		plan.kernel_is_safer = find_why_kernel_is_safer();
		if (plan.kernel_is_safer)
			warning("getrandom is left to the kernel, since %s", plan.kernel_is_safer);
	}
	if (!no_openssl_flag.value) {
		plan.provider_is_off = enable_provider(folder);
		if (plan.provider_is_off)
			warning("OpenSSL is left as it is, since %s", plan.provider_is_off);
	}
	if (report_flag.value)
		run_with_report(operands, &plan);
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
