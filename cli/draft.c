// SPDX-License-Identifier: MIT
/*
 * A file with no name vanishes however the process ends, SIGKILL included. Some file systems, such
 * as NFS, cannot make one, and naming it later takes /proc. Then it has a name from the start.
 */
#include "cli/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OWN_DESCRIPTORS "/proc/self/fd/"

static char stem[PATH_MAX], name[PATH_MAX + sizeof("4294967295")];
static int nameless = -1;
static volatile sig_atomic_t must_remove;

static const char *next_name(void)
{
	static unsigned int attempts;

	snprintf(name, sizeof(name), "%s%u", stem, attempts++);
	return name;
}

void draft_remove(void)
{
	if (must_remove)
		unlink(name);
	must_remove = false;
}

static void remove_and_die(int number)
{
	draft_remove();
	signal(number, SIG_DFL);
	raise(number);
}

static bool ends_the_process(int number)
{
	struct sigaction action;

	switch (number) {
	case SIGCHLD:
	case SIGCONT:
	case SIGTSTP:
	case SIGTTIN:
	case SIGTTOU:
	case SIGURG:
	case SIGWINCH:
		return false;
	default:
		return !sigaction(number, NULL, &action) && action.sa_handler == SIG_DFL;
	}
}

static int create_named(void)
{
	sigset_t all, before;
	int fd;

	for (int number = 1; number < NSIG; number++) {
		if (ends_the_process(number))
			signal(number, remove_and_die);
	}
	atexit(draft_remove);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	do
		fd = open(next_name(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	while (fd < 0 && errno == EEXIST);
	must_remove = fd >= 0;
	sigprocmask(SIG_SETMASK, &before, NULL);
	return fd;
}

int draft_create(const char *folder)
{
	if (snprintf(stem, sizeof(stem), "%s/.fastrand-%d-", folder, getpid()) >=
	    (int)sizeof(stem)) {
		errno = ENAMETOOLONG;
		return -1;
	}
	if (!access(OWN_DESCRIPTORS, F_OK))
		nameless = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0600);
	return nameless >= 0 ? nameless : create_named();
}

const char *draft_keep(void)
{
	char link[sizeof(OWN_DESCRIPTORS "-2147483648")];

	must_remove = false;
	if (nameless < 0)
		return name;
	snprintf(link, sizeof(link), OWN_DESCRIPTORS "%d", nameless);
	while (linkat(AT_FDCWD, link, AT_FDCWD, next_name(), AT_SYMLINK_FOLLOW)) {
		if (errno != EEXIST)
			return NULL;
	}
	return name;
}
