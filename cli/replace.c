// SPDX-License-Identifier: MIT
/*
 * The new contents go to a draft. A draft that equals the old file in owner, group, mode and
 * extended attributes is renamed over it. Any other is copied into it, and so is one that cannot be
 * renamed, as over a bind mount. The draft stays until that copy is on the disk.
 */
#include "cli/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/descriptor.h"
#include "cli/draft.h"
#include "cli/message.h"

#define ACL_ATTRIBUTE "system.posix_acl_access"
#define COPY_SIZE ((size_t)256 << 10)

static const char *target;
static int old_fd, draft_fd;
static bool renamable;

static bool copy_attributes(void)
{
	static char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
	ssize_t len = flistxattr(old_fd, names, sizeof(names));

	if (len < 0)
		return errno == ENOTSUP;
	/* The draft may have inherited an access control list from its folder. */
	if (fremovexattr(draft_fd, ACL_ATTRIBUTE) && errno != ENODATA && errno != ENOTSUP)
		return false;
	for (const char *name = names; name < names + len; name += strlen(name) + 1) {
		ssize_t size = fgetxattr(old_fd, name, value, sizeof(value));

		if (size < 0 || fsetxattr(draft_fd, name, value, (size_t)size, 0))
			return false;
	}
	return true;
}

/* The mode comes last, so that it never opens the draft to the wrong group. */
static bool copy_metadata(const struct stat *file)
{
	return !fchown(draft_fd, file->st_uid, file->st_gid) && copy_attributes() &&
	       !fchmod(draft_fd, file->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

static void create_draft(void)
{
	const char *elsewhere = getenv("TMPDIR");
	char path[PATH_MAX];
	int error;

	snprintf(path, sizeof(path), "%s", target);
	draft_fd = draft_create(dirname(path));
	error = errno;
	renamable = draft_fd >= 0;
	/* A writable file may sit in a folder that is not, as in a container. */
	if (draft_fd < 0 && old_fd >= 0 && (error == EACCES || error == EPERM || error == EROFS))
		draft_fd = draft_create(elsewhere && *elsewhere ? elsewhere : P_tmpdir);
	if (draft_fd < 0)
		fail("cannot create a file in the folder of '%s': %s", target, strerror(error));
}

int replace_begin(const char *path, int old)
{
	static char resolved[PATH_MAX];
	struct stat file, named;
	int fd;

	old_fd = old;
	if (old < 0) {
		if (!lstat(path, &named))
			fail("'%s' is a symbolic link to a file that does not exist", path);
		target = path;
		create_draft();
	} else {
		/* A symbolic link stays, and the file that it leads to is replaced. */
		if (fstat(old, &file) || !realpath(path, resolved) || lstat(resolved, &named))
			fail("cannot replace '%s': %s", path, strerror(errno));
		if (!same_file(&file, &named))
			fail("cannot replace '%s': it has just been moved", path);
		target = resolved;
		create_draft();
		renamable = renamable && copy_metadata(&file);
	}
	fd = fcntl(draft_fd, F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		fail("cannot write to '%s': %s", path, strerror(errno));
	return fd;
}

/* Returns false, with errno set, on a failure. */
static bool copy_draft(uint8_t *piece)
{
	off_t done = 0;
	ssize_t len;

	/* After a short write the rest is simply read again. */
	while ((len = pread(draft_fd, piece, COPY_SIZE, done)) > 0 &&
	       (len = pwrite(old_fd, piece, (size_t)len, done)) > 0)
		done += len;
	return !len && !ftruncate(old_fd, done) && !fsync(old_fd);
}

/* So that a full disk shows while the old contents are whole. Not every file system can tell. */
static bool lacks_room(void)
{
	return fallocate(old_fd, FALLOC_FL_KEEP_SIZE, 0, lseek(draft_fd, 0, SEEK_END)) &&
	       (errno == ENOSPC || errno == EDQUOT);
}

void replace_commit(void)
{
	static struct buffer piece;
	const char *draft;
	sigset_t all;
	int error;

	buffer_reserve(&piece, COPY_SIZE);
	/* The run is all but over, and no signal may end it halfway through a copy. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	draft = draft_keep();
	if (!draft)
		fail("cannot replace '%s': %s", target, strerror(errno));
	if (renamable && !rename(draft, target))
		return;
	if (old_fd < 0 || lacks_room()) {
		error = errno;
		unlink(draft);
		fail("cannot replace '%s': %s", target, strerror(error));
	}
	if (!copy_draft(buffer_extend(&piece, COPY_SIZE)))
		fail("cannot overwrite '%s': %s; its new contents are whole in '%s'", target,
		     strerror(errno), draft);
	unlink(draft);
}
