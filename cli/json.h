/* SPDX-License-Identifier: MIT */
/* Jansson, which a build may lack. Code that calls it stands under #ifndef WITHOUT_JANSSON. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "cli/message.h"

/* Exits if this build cannot do @job, such as "verify --json". Call it before any work is done. */
static inline void require_jansson(const char *job)
{
#ifdef WITHOUT_JANSSON
	fail_left_out(job, "Jansson", "libjansson-dev");
#endif
	(void)job;
}

#ifndef WITHOUT_JANSSON
#include <jansson.h>

/* Prints @tree on standard output, where main() notices a failed write. */
static inline void print_json(const json_t *tree)
{
	json_dumpf(tree, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
	putchar('\n');
}
#endif

#endif
