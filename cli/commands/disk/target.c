// SPDX-License-Identifier: MIT
#include "cli/commands/disk/target.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "cli/commands/disk/device.h"
#include "cli/message.h"
#include "cli/phrase.h"

int target_select_file(struct target *target, uint64_t position, bool to_write)
{
	int flags = (to_write ? O_RDWR | O_CREAT : O_RDONLY) | O_NOFOLLOW | O_CLOEXEC;
	char name[NAME_MAX];
	struct stat file;

	if (!target->is_folder) {
		target->file_end = target->size;
		return 0;
	}
	if (target->fd >= 0)
		close(target->fd);
	snprintf(name, sizeof(name), FOLDER_FILE_NAME, position / FOLDER_FILE_SIZE);
	target->fd = openat(target->folder_fd, name, flags, 0600);
	if (target->fd < 0 || fstat(target->fd, &file)) {
		int error = -errno;

		return target_is_gone(target) ? -ENODEV : error;
	}
	/* Flushing a new file does not flush its name. */
	if (to_write && fsync(target->folder_fd) && errno != EINVAL)
		return -errno;
	target->file_start = position - position % FOLDER_FILE_SIZE;
	target->file_end = target->file_start + (uint64_t)file.st_size;
	target->direct = target_set_direct(target, true);
	return 0;
}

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

bool target_is_gone(const struct target *target)
{
	dev_t device = target->device;
	uint64_t size;

	if (target->is_disk && (ioctl(target->fd, BLKGETSIZE64, &size) || size < target->size))
		return true;
	return (target->in_sysfs && !device_name(device).text[0]) ||
	       strstr(device_attribute(device_whole(device), "device/state").text, "offline");
}

struct volume target_volume(const struct target *target)
{
	struct statvfs system;

	if (fstatvfs(target->is_folder ? target->folder_fd : target->fd, &system))
		return (struct volume){ 0 };
	return (struct volume){ (uint64_t)system.f_blocks * system.f_frsize,
				(uint64_t)system.f_bfree * system.f_frsize };
}

PRINTF_LIKE(2) static void append_text(struct description *description, const char *format, ...)
{
	size_t len = strlen(description->text);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(description->text + len, sizeof(description->text) - len, format, arguments);
	va_end(arguments);
}

static void append_identity(struct description *description, dev_t disk)
{
	const struct {
		const char *label;
		struct attribute value;
	} facts[] = {
		{ "model", device_model(disk) },
		{ "serial", device_serial(disk) },
		{ "mapped as", device_attribute(disk, "dm/name") },
		{ "array of level", device_attribute(disk, "md/level") },
		{ "loop of", device_attribute(disk, "loop/backing_file") },
	};

	for (size_t i = 0; i < sizeof(facts) / sizeof(*facts); i++) {
		if (facts[i].value.text[0])
			append_text(description, ", %s %s", facts[i].label, facts[i].value.text);
	}
}

struct description describe_target(const struct target *target)
{
	struct description description = { "" };
	dev_t device = target->device, whole;
	glob_t partitions;

	append_text(&description, "a %s of %s (%" PRIu64 " bytes)",
		    target->is_disk   ? "block device" :
		    target->is_folder ? "folder with a fill" :
					"file",
		    bytes_phrase((double)target->size).text, target->size);
	if (!target->is_disk || !target->in_sysfs)
		return description;
	whole = device_whole(device);
	append_text(&description, ": %s", device_name(device).text);
	if (whole != device)
		append_text(&description, ", a partition of %s", device_name(whole).text);
	append_identity(&description, whole);
	device_glob(device, "*/partition", &partitions);
	if (partitions.gl_pathc)
		append_text(&description, ", with %zu partition%s", partitions.gl_pathc,
			    partitions.gl_pathc > 1 ? "s" : "");
	globfree(&partitions);
	return description;
}
