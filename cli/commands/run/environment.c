// SPDX-License-Identifier: MIT
#include "cli/commands/run/environment.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define PRELOAD "libfastrand-preload.so"
/*
 * glibc's loader expands $PLATFORM for each program, so a 32-bit one gets an empty library instead
 * of an error. AddressSanitizer lets a library come before its own if the name has "libasan.so".
 */
#define PRELOAD_BY_PLATFORM "%s/preload-%s-before-libasan.so"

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

static const char *choose_entry(const char *folder)
{
#ifdef __GLIBC__
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const char *platform = (const char *)getauxval(AT_PLATFORM);

	if (platform && !access(format_text(PRELOAD_BY_PLATFORM, folder, platform), R_OK))
		return format_text(PRELOAD_BY_PLATFORM, folder, "${PLATFORM}");
#endif
	return format_text("%s/" PRELOAD, folder);
}

void enable_preload(void)
{
	const char *folder = find_dropin_folder();

	if (strpbrk(folder, ":;$")) {
		warning("nothing is served, since the loader gives ':', ';' and '$' in '%s' a meaning",
			folder);
	} else if (strchr(folder, ' ')) {
		/* A space ends an entry of LD_PRELOAD, but not one of LD_LIBRARY_PATH. */
		append_to_list("LD_LIBRARY_PATH", folder);
		append_to_list("LD_PRELOAD", PRELOAD);
	} else {
		append_to_list("LD_PRELOAD", choose_entry(folder));
	}
}
