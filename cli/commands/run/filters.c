// SPDX-License-Identifier: MIT
/* A filter cannot be read, so a child finds out by trying what it does to the library's start. */
#include "cli/commands/run/filters.h"

#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dropin/proc.h"
#include "fastrand.h"

static bool library_starts(void)
{
	/* Unlike fork(), this sends no SIGCHLD, which the program might inherit as pending. */
	pid_t child = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
	char bytes[1024];
	int status;

	if (!child) {
		prctl(PR_SET_DUMPABLE, 0);
		fastrand_enter_strict_sandbox();
		_exit(fastrand_fill(bytes, sizeof(bytes)) != 0);
	}
	return child > 0 && waitpid(child, &status, __WCLONE) == child && !status;
}

long count_harmless_filters(void)
{
	long count = count_seccomp_filters();

	return count <= 0 || library_starts() ? count : -1;
}
