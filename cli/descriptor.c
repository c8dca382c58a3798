// SPDX-License-Identifier: MIT
#include "cli/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "cli/message.h"

#define MAX_LINKS 40 /* as many as the kernel follows */

void descriptor_hold_standard(void)
{
	/* A folder, since /dev/null would open again as /dev/stdin and pass for an empty input. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) != fd)
			fail("descriptor %d is closed, and cannot be reserved: %s", fd,
			     strerror(errno));
	}
}

static bool is_in_proc(const char *link)
{
	int fd = open(link, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct statfs system;
	bool found;

	if (fd < 0)
		return false;
	found = !fstatfs(fd, &system) && system.f_type == PROC_SUPER_MAGIC;
	close(fd);
	return found;
}

int descriptor_named_by(const char *path)
{
	char link[2 * PATH_MAX], target[PATH_MAX];

	snprintf(link, sizeof(link), "%s", path);
	for (int followed = 0; followed < MAX_LINKS; followed++) {
		/* This fails on a name of PATH_MAX bytes or more, so the target fits behind it. */
		ssize_t len = readlink(link, target, sizeof(target) - 1);
		char *slash = strrchr(link, '/'), *name = slash ? slash + 1 : link;

		if (len < 0)
			break;
		if (!name[strspn(name, "0123456789")] && is_in_proc(link))
			return atoi(name);
		target[len] = '\0';
		memcpy(target[0] == '/' ? link : name, target, (size_t)len + 1);
	}
	return -1;
}
