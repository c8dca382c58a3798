// SPDX-License-Identifier: MIT
/*
 * A signal tends to arrive just as open returns, before the descriptor's number can be stored, and
 * blocking signals would be a new system call. So the open itself marks the file, with O_ASYNC,
 * which these devices ignore. A marked descriptor that is open while no user is at work has been
 * left behind, and can be closed.
 */
#include "node.h"

#include <fcntl.h>
#include <linux/major.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "kernel.h"

/* A descriptor was the lowest free one when it was opened, so it lies beyond no long gap. */
#define LONGEST_GAP 256
/* A user that never comes back keeps every sweep from starting. This bounds the leak. */
#define MOST_ABANDONED 8

static bool is_misc_device(const struct stat *file)
{
	return S_ISCHR(file->st_mode) && major(file->st_rdev) == MISC_MAJOR;
}

/* Without driver support, asking for O_ASYNC succeeds only on a file that has it already. */
static bool is_marked(int fd)
{
	static const int on = 1;

	return !ioctl(fd, FIOASYNC, &on);
}

static bool replace_user(struct fr_node *node, const void *old, const void *user)
{
	for (size_t i = 0; i < FR_NODE_USERS; i++) {
		const void *expected = old;

		if (node->users[i] == old &&
		    atomic_compare_exchange_strong(&node->users[i], &expected, user))
			return true;
	}
	return false;
}

static size_t count_users(const struct fr_node *node, const void *user)
{
	size_t count = 0;

	for (size_t i = 0; i < FR_NODE_USERS; i++)
		count += node->users[i] == user;
	return count;
}

/* If another user is or becomes busy, this gives up, and a later open sweeps again. */
static void close_abandoned(struct fr_node *node, dev_t device)
{
	unsigned long abandoned = node->abandoned, arrivals = node->arrivals;
	struct stat file;

	if (node->swept == abandoned || count_users(node, NULL) != FR_NODE_USERS - 1)
		return;
	for (int fd = 0, gap = 0; gap < LONGEST_GAP; fd++) {
		gap = fstat(fd, &file) ? gap + 1 : 0;
		if (gap || !is_misc_device(&file) || file.st_rdev != device || !is_marked(fd))
			continue;
		if (node->arrivals != arrivals)
			return;
		fr_close_file(fd);
	}
	node->swept = abandoned;
}

int fr_node_open(struct fr_node *node, const void *user)
{
	struct stat file;
	bool is_listed;
	int fd;

	/* Merely opening a FIFO or a terminal has effects. */
	if (stat(node->path, &file))
		return -errno;
	if (!is_misc_device(&file))
		return -ENODEV;
	is_listed = user && replace_user(node, NULL, user);
	if (is_listed) {
		node->arrivals++;
		close_abandoned(node, file.st_rdev);
	}
	if (is_listed && node->abandoned - node->swept >= MOST_ABANDONED)
		fd = -EBUSY;
	else
		fd = fr_open_file(node->path, is_listed ? O_ASYNC : 0);
	if (fd >= 0 && !fstat(fd, &file) && is_misc_device(&file))
		return fd;
	fr_node_close(node, user, fd);
	return fd < 0 ? fd : -ENODEV;
}

void fr_node_close(struct fr_node *node, const void *user, int fd)
{
	if (fd >= 0)
		fr_close_file(fd);
	if (user)
		replace_user(node, user, NULL);
}

void fr_node_forget_user(struct fr_node *node, const void *user)
{
	/* Counted first, in case this call is left by longjmp too. */
	if (count_users(node, user)) {
		node->abandoned++;
		replace_user(node, user, NULL);
	}
}
