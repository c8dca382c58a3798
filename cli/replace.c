// SPDX-License-Identifier: MIT
#include "cli/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/message.h"

#define ACL_ATTRIBUTE "system.posix_acl_access"

static const char *target;
static char temporary[PATH_MAX];
static volatile sig_atomic_t temporary_exists;

static void remove_temporary(void)
{
	if (temporary_exists)
		unlink(temporary);
}

static void remove_and_die(int signal_number)
{
	remove_temporary();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static int create_temporary(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU };
	const char *slash = strrchr(target, '/');
	int folder_len = slash ? (int)(slash - target) + 1 : 0, fd;
	sigset_t all, before;

	if (snprintf(temporary, sizeof(temporary), "%.*s.fastrand-XXXXXX", folder_len, target) >=
	    (int)sizeof(temporary))
		fail("cannot write to '%s': %s", target, strerror(ENAMETOOLONG));

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		fail("cannot create a file in the folder of '%s': %s", target, strerror(errno));
	temporary_exists = true;
	atexit(remove_temporary);
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
		if (signal(signals[i], remove_and_die) == SIG_IGN)
			signal(signals[i], SIG_IGN);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return fd;
}

/* Returns whether @fd now has the access control list of @old, or none like it. */
static bool copy_acl(int fd, int old)
{
	static char acl[XATTR_SIZE_MAX];
	ssize_t len = fgetxattr(old, ACL_ATTRIBUTE, acl, sizeof(acl));

	if (len >= 0)
		return !fsetxattr(fd, ACL_ATTRIBUTE, acl, (size_t)len, 0);
	/* The new file may have inherited one from its folder. */
	return !fremovexattr(fd, ACL_ATTRIBUTE) || errno == ENODATA || errno == ENOTSUP;
}

/* Where something cannot be carried over, the new file errs on the private side. */
static void copy_permissions(int fd, int old, const struct stat *file)
{
	mode_t mode = file->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
	bool same_group = !fchown(fd, file->st_uid, file->st_gid) || !fchown(fd, -1, file->st_gid);

	if (!same_group || !copy_acl(fd, old))
		mode &= ~S_IRWXG;
	fchmod(fd, mode);
}

int replace_begin(const char *path, int old)
{
	static char resolved[PATH_MAX];
	struct stat file, named;
	int fd;

	if (old < 0) {
		if (!lstat(path, &named))
			fail("'%s' is a symbolic link to a file that does not exist", path);
		target = path;
		return create_temporary();
	}
	/* A symbolic link stays, and the file that it leads to is replaced. */
	if (fstat(old, &file) || !realpath(path, resolved) || lstat(resolved, &named))
		fail("cannot replace '%s': %s", path, strerror(errno));
	if (!same_file(&file, &named))
		fail("cannot replace '%s': it has just been moved", path);
	target = resolved;
	fd = create_temporary();
	copy_permissions(fd, old, &file);
	return fd;
}

void replace_commit(void)
{
	if (rename(temporary, target))
		fail("cannot replace '%s': %s", target, strerror(errno));
	temporary_exists = false;
}
