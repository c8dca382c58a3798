// SPDX-License-Identifier: MIT
#include "cli/commands/disk/target.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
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

bool target_set_direct(const struct target *target, bool direct)
{
	return !fcntl(target->fd, F_SETFL, direct ? O_DIRECT : 0);
}

int target_empty_cache(const struct target *target)
{
	int error = fdatasync(target->fd) ? -errno : 0;

	posix_fadvise(target->fd, 0, 0, POSIX_FADV_DONTNEED);
	return error;
}

/* Judged by name, since to open a tape or a watchdog is already to act on it. */
static int look_up_target(struct target *target, const char *path)
{
	*target = (struct target){ .path = path, .fd = -1 };
	if (!path[0] || !strcmp(path, "-"))
		fail_usage("the target must name a block device or a file");
	if (stat(path, &target->file))
		return -errno;
	target->is_disk = S_ISBLK(target->file.st_mode);
	if (S_ISDIR(target->file.st_mode))
		fail("'%s' is a folder; name a file in it", path);
	if (!target->is_disk && !S_ISREG(target->file.st_mode))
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
	target->in_sysfs = target->is_disk && device_name(target->file.st_rdev).text[0];
	target->direct = target_set_direct(target, true);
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

void target_open_to_read(struct target *target, const char *path)
{
	int error = look_up_target(target, path);

	if (error)
		fail("cannot open '%s': %s", path, strerror(-error));
	open_target(target, O_RDONLY);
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

/* A disk's name, mistyped, would otherwise become a file that fills the memory. */
static bool is_among_devices(const char *path)
{
	struct stat folder, devices, root;
	char copy[PATH_MAX];

	snprintf(copy, sizeof(copy), "%s", path);
	if (stat(dirname(copy), &folder) || stat("/dev", &devices) || stat("/", &root))
		return false;
	return devices.st_dev == root.st_dev ? same_file(&folder, &devices) :
					       folder.st_dev == devices.st_dev;
}

void target_open_to_write(struct target *target, const char *path)
{
	int error = look_up_target(target, path), read_only = 0;

	if (error == -ENOENT && is_among_devices(path))
		fail("there is no device '%s'", path);
	if (error == -ENOENT)
		return;
	if (error)
		fail("cannot open '%s': %s", path, strerror(-error));
	/* With O_EXCL the kernel refuses a disk of which any part is claimed, and later claims too. */
	open_target(target, O_RDWR | (target->is_disk ? O_EXCL : 0));
	refuse_unclaimed_use(target);
	lock_target(target);
	if (target->is_disk && !ioctl(target->fd, BLKROGET, &read_only) && read_only)
		fail("'%s' is read-only", path);
}

void target_create(struct target *target)
{
	target->fd = open(target->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (target->fd < 0 || fstat(target->fd, &target->file))
		fail("cannot create '%s': %s", target->path,
		     errno == EEXIST ? "it is a link that leads nowhere, or has just appeared" :
				       strerror(errno));
	measure_target(target);
	lock_target(target);
}
