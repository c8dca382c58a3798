// SPDX-License-Identifier: MIT
#include "cli/commands/disk/open.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <linux/blkzoned.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <unistd.h>

#include "cli/commands/disk/device.h"
#include "cli/commands/disk/users.h"
#include "cli/message.h"
#include "cli/descriptor.h"

/* A multiple of the sector of whatever disk is likely to lie under a file. */
#define FILE_BLOCK_SIZE 4096

/* Judged by name, since to open a tape or a watchdog is already to act on it. */
static int look_up_target(struct target *target, const char *path)
{
	*target = (struct target){ .path = path, .fd = -1 };
	if (!path[0] || !strcmp(path, "-"))
		fail_usage("the target must name a block device, a file or a folder");
	if (stat(path, &target->file))
		return -errno;
	target->is_disk = S_ISBLK(target->file.st_mode);
	target->is_folder = S_ISDIR(target->file.st_mode);
	if (!target->is_disk && !target->is_folder && !S_ISREG(target->file.st_mode))
		fail("'%s' is neither a block device nor a regular file", path);
	return 0;
}

static void measure_target(struct target *target)
{
	int sector_size = FILE_BLOCK_SIZE;

	target->size = (uint64_t)target->file.st_size;
	if (target->is_disk && (ioctl(target->fd, BLKGETSIZE64, &target->size) ||
				ioctl(target->fd, BLKSSZGET, &sector_size)))
		fail("cannot get the size of '%s': %s", target->path, strerror(errno));
	target->block_size = (uint32_t)sector_size;
	target->device = target->is_disk ? target->file.st_rdev : target->file.st_dev;
	target->in_sysfs = device_name(target->device).text[0];
	target->direct = target->is_folder || target_set_direct(target, true);
}

static void open_target(struct target *target, int flags)
{
	struct stat named = target->file;

	target->fd = open(target->path, flags | O_NOCTTY | O_CLOEXEC);
	if (target->fd < 0 && errno == EBUSY)
		refuse_claimed_disk(target);
	if (target->fd < 0 || fstat(target->fd, &target->file))
		fail("cannot open '%s': %s", target->path, strerror(errno));
	if (!same_file(&named, &target->file))
		fail("'%s' was replaced while it was being opened", target->path);
	measure_target(target);
}

/*
 * Linux has two kinds of lock, which ignore each other. QEMU and databases use fcntl(). An flock()
 * is no sign of use on a disk, where udev takes one in passing.
 */
static void lock_target(const struct target *target)
{
	struct flock whole = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	bool locked = false;

	/* Given up again, since on NFS the two kinds do meet, and it would block our own. */
	if (!target->is_disk) {
		locked = flock(target->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
		flock(target->fd, LOCK_UN);
	}
	if (locked || (fcntl(target->fd, F_OFD_SETLK, &whole) && errno == EAGAIN))
		fail("'%s' is in use: another program has locked it", target->path);
}

static void open_existing_to_write(struct target *target)
{
	/* With O_EXCL the kernel refuses a disk of which any part is claimed, and later claims too. */
	open_target(target, O_RDWR | (target->is_disk ? O_EXCL : 0));
	refuse_unclaimed_use(target);
	lock_target(target);
}

static void refuse_file_in_use(const struct target *folder, const char *name)
{
	char path[PATH_MAX + NAME_MAX + 1];
	struct target file;

	snprintf(path, sizeof(path), "%s/%s", folder->path, name);
	if (look_up_target(&file, path))
		return;
	open_existing_to_write(&file);
	close(file.fd);
}

/* Any file but those that fill makes is left alone. */
static void take_in_entry(struct target *folder, const char *name, bool to_write)
{
	uint64_t number, size = FOLDER_FILE_SIZE;
	char expected[NAME_MAX];
	struct stat file;

	number = strtoull(name + strnlen(name, strlen(FOLDER_FILE_PREFIX)), NULL, 10);
	snprintf(expected, sizeof(expected), FOLDER_FILE_NAME, number);
	if (strcmp(name, expected) != 0 || number >= UNTIL_FULL / FOLDER_FILE_SIZE)
		return;
	/* On a damaged volume this may fail, and the file then counts as whole and unreadable. */
	if (!fstatat(folder->folder_fd, name, &file, AT_SYMLINK_NOFOLLOW)) {
		if (!S_ISREG(file.st_mode))
			fail("'%s' in '%s' is not a regular file", name, folder->path);
		if ((uint64_t)file.st_size < size)
			size = (uint64_t)file.st_size;
	}
	if (folder->size < number * FOLDER_FILE_SIZE + size)
		folder->size = number * FOLDER_FILE_SIZE + size;
	if (to_write)
		refuse_file_in_use(folder, name);
}

static void open_folder(struct target *target, bool to_write)
{
	const struct dirent *entry;
	DIR *listing;

	open_target(target, O_RDONLY | O_DIRECTORY);
	target->folder_fd = target->fd;
	target->fd = -1;
	target->size = 0;
	if (to_write && flock(target->folder_fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		fail("'%s' is in use: another program has locked it", target->path);
	listing = opendir(target->path);
	if (!listing || (to_write && faccessat(AT_FDCWD, target->path, W_OK, AT_EACCESS)))
		fail("cannot open '%s': %s", target->path, strerror(errno));
	while ((entry = readdir(listing)))
		take_in_entry(target, entry->d_name, to_write);
	closedir(listing);
}

void open_to_read(struct target *target, const char *path)
{
	int error = look_up_target(target, path);

	if (error)
		fail("cannot open '%s': %s", path, strerror(-error));
	if (target->is_folder)
		open_folder(target, false);
	else
		open_target(target, O_RDONLY);
}

/* A disk's name, mistyped or cut short, would otherwise give files that fill the memory. */
static bool is_among_devices(const struct target *target)
{
	struct stat folder, devices, root;
	char copy[PATH_MAX];

	snprintf(copy, sizeof(copy), "%s", target->path);
	if (stat(target->is_folder ? copy : dirname(copy), &folder) || stat("/dev", &devices) ||
	    stat("/", &root))
		return false;
	return devices.st_dev == root.st_dev ? same_file(&folder, &devices) :
					       folder.st_dev == devices.st_dev;
}

static void refuse_unwritable_disk(const struct target *target)
{
	struct attribute zoned = device_attribute(device_whole(target->device), "queue/zoned");
	uint32_t zone_size = 0;
	int read_only = 0;

	if (!ioctl(target->fd, BLKROGET, &read_only) && read_only)
		fail("'%s' is read-only", target->path);
	/* A host-aware disk has zones too, but takes writes anywhere. */
	if (!ioctl(target->fd, BLKGETZONESZ, &zone_size) && zone_size &&
	    strcmp(zoned.text, "host-aware") != 0)
		fail("'%s' is a zoned disk (host-managed SMR or ZNS), which cannot be overwritten in place; nothing was written",
		     target->path);
}

void open_to_write(struct target *target, const char *path)
{
	int error = look_up_target(target, path);

	target->is_new = error == -ENOENT;
	if ((target->is_new || target->is_folder) && is_among_devices(target))
		fail("there is no device '%s'", path);
	if (target->is_new)
		return;
	if (error)
		fail("cannot open '%s': %s", path, strerror(-error));
	if (target->is_folder)
		open_folder(target, true);
	else
		open_existing_to_write(target);
	if (target->is_disk)
		refuse_unwritable_disk(target);
}

void open_new_file(struct target *target)
{
	target->fd = open(target->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (target->fd < 0 || fstat(target->fd, &target->file))
		fail("cannot create '%s': %s", target->path,
		     errno == EEXIST ? "it is a link that leads nowhere, or has just appeared" :
				       strerror(errno));
	measure_target(target);
	lock_target(target);
}
