/* SPDX-License-Identifier: MIT */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include <stdbool.h>

#include "cli/message.h"

/* What is known before the program starts. Each is NULL, or why the part is not in use. */
struct run_plan {
	const char *preload_is_off, *provider_is_off;
	const char *kernel_is_safer;
};

/* run.c. The text lasts until the exec. */
PRINTF_LIKE(1) char *format_text(const char *format, ...);
void set_variable(const char *name, const char *value);
_Noreturn void exec_program(char *const words[]);

/* openssl.c. Sets the variables that turn the provider in @folder on, or returns why not. */
const char *enable_provider(const char *folder);

/* program.c. Why nothing that is preloaded can serve the program of this @name, or NULL. */
const char *find_obstacle(const char *name);

/* report.c. Runs the program as a child, says what served it, and ends as it did. */
_Noreturn void run_with_report(char *const words[], const struct run_plan *plan);

#endif
