// SPDX-License-Identifier: MIT
/* Tests a hypervisor: what do two clones of one snapshot share? See docs/snapshots.md. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

#define DEFAULT_SECONDS 60
#define MOST_SECONDS 3600

static const char usage[] =
	"Usage: fastrand-clonecheck record LOG [SECONDS]\n"
	"       fastrand-clonecheck compare LOG LOG\n"
	"\n"
	"Start `record` in a guest, take a snapshot while it runs, and restore that twice.\n"
	"Each clone writes LOG after SECONDS (60) of drawing, or on SIGINT or SIGTERM.\n"
	"`compare` then shows, for each source, how long the two clones drew the same bytes.\n";

static unsigned int parse_seconds(const char *text)
{
	char *end;
	long seconds = strtol(text, &end, 10);

	if (*end || seconds < 1 || seconds > MOST_SECONDS)
		errx(2, "SECONDS must be a whole number from 1 to %d", MOST_SECONDS);
	return (unsigned int)seconds;
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "--help")) {
		fputs(usage, stdout);
	} else if ((argc == 3 || argc == 4) && !strcmp(argv[1], "record")) {
		record(argv[2], argv[3] ? parse_seconds(argv[3]) : DEFAULT_SECONDS);
	} else if (argc == 4 && !strcmp(argv[1], "compare")) {
		compare(argv[2], argv[3]);
	} else {
		fputs(usage, stderr);
		return 2;
	}
	return 0;
}
