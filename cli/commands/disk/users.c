// SPDX-License-Identifier: MIT
#include "cli/commands/disk/users.h"

#include <mntent.h>
#include <string.h>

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

static void refuse_if_looped(const struct target *target)
{
	glob_t loops = { 0 };
	dev_t user = 0;

	glob("/sys/block/*/loop/backing_file", 0, NULL, &loops);
	for (size_t i = 0; i < loops.gl_pathc && !user; i++) {
		FILE *file = fopen(loops.gl_pathv[i], "re");
		char path[PATH_MAX + 1];
		size_t len;

		if (!file)
			continue;
		len = fread(path, 1, sizeof(path), file);
		fclose(file);
		path[len ? len - 1 : 0] = '\0'; /* in place of the newline */
		if (overlaps_target(target, path))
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
