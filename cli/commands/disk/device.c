// SPDX-License-Identifier: MIT
#include "cli/commands/disk/device.h"

#include <inttypes.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/sysmacros.h>

#include "cli/message.h"
#include "cli/progress.h"

static struct attribute device_folder(dev_t device)
{
	struct attribute folder;

	snprintf(folder.text, sizeof(folder.text), "/sys/dev/block/%u:%u", major(device),
		 minor(device));
	return folder;
}

struct attribute device_name(dev_t device)
{
	struct attribute name = { "" };
	char path[PATH_MAX];

	if (realpath(device_folder(device).text, path))
		snprintf(name.text, sizeof(name.text), "%s", basename(path));
	return name;
}

struct attribute device_attribute(dev_t device, const char *name)
{
	struct attribute value;
	size_t len;

	sysfs_read_text(device_folder(device).text, name, value.text);
	/* Drives pad their names with spaces. */
	for (len = strlen(value.text); len && value.text[len - 1] == ' '; len--)
		value.text[len - 1] = '\0';
	return value;
}

static dev_t parse_device_numbers(const char *text)
{
	char *colon;
	unsigned long major_number = strtoul(text, &colon, 10);

	return *colon == ':' ? makedev(major_number, strtoul(colon + 1, NULL, 10)) : 0;
}

dev_t device_whole(dev_t device)
{
	if (!device_attribute(device, "partition").text[0])
		return device;
	return parse_device_numbers(device_attribute(device, "../dev").text);
}

void device_glob(dev_t device, const char *pattern, glob_t *found)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", device_folder(device).text, pattern);
	*found = (glob_t){ 0 };
	glob(path, 0, NULL, found);
}

dev_t device_above(const char *path, int depth)
{
	char copy[PATH_MAX], numbers[SYSFS_TEXT_SIZE], *folder = copy;

	snprintf(copy, sizeof(copy), "%s", path);
	while (depth--)
		folder = dirname(folder);
	sysfs_read_text(folder, "dev", numbers);
	return parse_device_numbers(numbers);
}

bool device_is_gone(const struct target *target)
{
	dev_t device = target->file.st_rdev;
	uint64_t size;

	if (!target->is_disk)
		return false;
	return ioctl(target->fd, BLKGETSIZE64, &size) || size < target->size ||
	       (target->in_sysfs && !device_name(device).text[0]) ||
	       strstr(device_attribute(device_whole(device), "device/state").text, "offline");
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
	/* Each kind of driver has places of its own. */
	static const struct {
		const char *attribute, *label;
	} sources[] = {
		{ "device/model", "model" },	    { "device/name", "model" },
		{ "device/serial", "serial" },	    { "serial", "serial" },
		{ "dm/name", "mapped as" },	    { "md/level", "array of level" },
		{ "loop/backing_file", "loop of" },
	};

	for (size_t i = 0; i < sizeof(sources) / sizeof(*sources); i++) {
		struct attribute value = device_attribute(disk, sources[i].attribute);

		if (value.text[0])
			append_text(description, ", %s %s", sources[i].label, value.text);
	}
}

struct description describe_target(const struct target *target)
{
	struct description description = { "" };
	dev_t device = target->file.st_rdev, whole;
	glob_t partitions;

	append_text(&description, "a %s of %s (%" PRIu64 " bytes)",
		    target->is_disk ? "block device" : "file",
		    bytes_phrase((double)target->size).text, target->size);
	if (!target->in_sysfs)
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
