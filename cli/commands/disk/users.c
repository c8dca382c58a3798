// SPDX-License-Identifier: MIT
#include "cli/commands/disk/users.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <mntent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/commands/disk/device.h"
#include "cli/message.h"
#include "cli/descriptor.h"

static bool devices_overlap(dev_t one, dev_t other)
{
	return one == other || device_whole(one) == other || one == device_whole(other);
}

/* Whether @path is the target, a partition of it, or the disk of which it is a partition. */
static bool overlaps_target(const struct target *target, const char *path)
{
	struct stat file;

	if (path[0] != '/' || stat(path, &file))
		return false;
	if (!target->is_disk)
		return same_file(&file, &target->file);
	return S_ISBLK(file.st_mode) && devices_overlap(file.st_rdev, target->file.st_rdev);
}

/* Each line of both tables begins with the path of what is in use. */
static void refuse_if_listed(const struct target *target, const char *table_path, bool is_swap)
{
	FILE *table = setmntent(table_path, "re");
	const struct mntent *entry;

	if (!table)
		return;
	while ((entry = getmntent(table))) {
		if (overlaps_target(target, entry->mnt_fsname))
			fail("'%s' is in use: %s is %s%s", target->path, entry->mnt_fsname,
			     is_swap ? "swap space" : "mounted on ", is_swap ? "" : entry->mnt_dir);
	}
	endmntent(table);
}

static void refuse_if_held(const struct target *target, dev_t device, const char *pattern)
{
	struct attribute mapping;
	glob_t holders;
	dev_t holder;

	device_glob(device, pattern, &holders);
	if (!holders.gl_pathc)
		return;
	holder = device_above(holders.gl_pathv[0], 0);
	device = device_above(holders.gl_pathv[0], 2);
	globfree(&holders);
	mapping = device_attribute(holder, "dm/name");
	if (mapping.text[0])
		fail("'%s' is in use: %s is held by the device-mapper (LVM, encryption or multipath) as %s",
		     target->path, device_name(device).text, mapping.text);
	fail("'%s' is in use: %s is held by %s%s", target->path, device_name(device).text,
	     device_attribute(holder, "md/array_state").text[0] ? "the RAID array " : "",
	     device_name(holder).text);
}

void refuse_claimed_disk(const struct target *target)
{
	dev_t device = target->file.st_rdev;

	refuse_if_listed(target, "/proc/self/mounts", false);
	refuse_if_listed(target, "/proc/swaps", true);
	refuse_if_held(target, device, "holders/*");
	refuse_if_held(target, device, "*/holders/*");
	refuse_if_held(target, device_whole(device), "holders/*");
	fail("'%s' is in use: it is mounted out of sight, or a driver or program has claimed it",
	     target->path);
}

/* Takes the right to read the loop device, and its node, which a container may lack. */
static bool ask_loop(dev_t loop, struct loop_info64 *info)
{
	char path[sizeof("/dev/") + SYSFS_TEXT_SIZE];
	struct stat node;
	bool answered;
	int fd;

	snprintf(path, sizeof(path), "/dev/%s", device_name(loop).text);
	if (stat(path, &node) || !S_ISBLK(node.st_mode) || node.st_rdev != loop)
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	answered = !ioctl(fd, LOOP_GET_STATUS64, info);
	close(fd);
	return answered;
}

/* The kernel grants a write lease only on a file that nothing else has open. */
static bool is_open_elsewhere(const struct target *target)
{
	/* An open() during the lease would send SIGIO, which kills. SIGURG is ignored. */
	fcntl(target->fd, F_SETSIG, SIGURG);
	if (fcntl(target->fd, F_SETLEASE, F_WRLCK))
		return errno == EAGAIN;
	fcntl(target->fd, F_SETLEASE, F_UNLCK);
	return false;
}

/* The path in sysfs is as the loop's own mount namespace has it, and may lead elsewhere here. */
static bool backing_path_suggests(const struct target *target, const char *attribute)
{
	char path[PATH_MAX + 1], own_path[PATH_MAX];
	FILE *file = fopen(attribute, "re");
	size_t len;

	if (!file)
		return false;
	len = fread(path, 1, sizeof(path), file);
	fclose(file);
	path[len ? len - 1 : 0] = '\0'; /* in place of the newline */
	return overlaps_target(target, path) ||
	       (realpath(target->path, own_path) && !strcmp(basename(path), basename(own_path)) &&
		is_open_elsewhere(target));
}

static bool loop_uses_target(const struct target *target, const char *attribute)
{
	struct loop_info64 info;

	if (!ask_loop(device_above(attribute, 2), &info))
		return backing_path_suggests(target, attribute);
	if (target->is_disk)
		return info.lo_rdevice && devices_overlap(info.lo_rdevice, target->device);
	return info.lo_device == target->file.st_dev && info.lo_inode == target->file.st_ino;
}

static void refuse_if_looped(const struct target *target)
{
	glob_t loops = { 0 };
	dev_t user = 0;

	glob("/sys/block/*/loop/backing_file", 0, NULL, &loops);
	for (size_t i = 0; i < loops.gl_pathc && !user; i++) {
		if (loop_uses_target(target, loops.gl_pathv[i]))
			user = device_above(loops.gl_pathv[i], 2);
	}
	globfree(&loops);
	if (user)
		fail("'%s' is in use: the loop device %s is attached to it", target->path,
		     device_name(user).text);
}

void refuse_unclaimed_use(const struct target *target)
{
	refuse_if_listed(target, "/proc/swaps", true);
	refuse_if_looped(target);
}
