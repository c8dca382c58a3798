// SPDX-License-Identifier: MIT
#include "cli/commands/run/exec.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"

/* As in the shell. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

void exec_program(char *const words[])
{
	int error;

	execvp(words[0], words);
	error = errno;
	warning("cannot run '%s': %s", words[0], strerror(error));
	exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}
