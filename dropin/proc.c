// SPDX-License-Identifier: MIT
#include "dropin/proc.h"

#include <stdlib.h>
#include <string.h>

#include "dropin/lines.h"

static void note_filters(char *line, void *count)
{
	static const char label[] = "Seccomp_filters:";

	if (!strncmp(line, label, strlen(label)))
		*(long *)count = strtol(line + strlen(label), NULL, 10);
}

long count_seccomp_filters(void)
{
	long count = 0;

	return for_each_line("/proc/self/status", note_filters, &count) ? count : -1;
}

static void note_fips_mode(char *line, void *enabled)
{
	*(bool *)enabled |= *line == '1';
}

bool kernel_is_in_fips_mode(void)
{
	bool enabled = false;

	for_each_line("/proc/sys/crypto/fips_enabled", note_fips_mode, &enabled);
	return enabled;
}
