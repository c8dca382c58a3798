// SPDX-License-Identifier: MIT
/* A plug-in that links the archive, with more thread-local data than the loader keeps spare. */
#include "fastrand.h"

__attribute__((__visibility__("default"))) char *plugin_line(void);

char *plugin_line(void)
{
	static __thread char line[4096];

	fastrand_bytes(line, 16);
	return line;
}
