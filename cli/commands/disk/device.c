// SPDX-License-Identifier: MIT
#include "cli/commands/disk/device.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#define VPD_HEADER_SIZE 4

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

/* Drives pad their names with spaces. */
static struct attribute without_padding(const char *text)
{
	struct attribute value;

	snprintf(value.text, sizeof(value.text), "%s", text + strspn(text, " "));
	for (size_t len = strlen(value.text); len && value.text[len - 1] == ' '; len--)
		value.text[len - 1] = '\0';
	return value;
}

struct attribute device_attribute(dev_t device, const char *name)
{
	char text[SYSFS_TEXT_SIZE];

	sysfs_read_text(device_folder(device).text, name, text);
	return without_padding(text);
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

static struct attribute first_attribute(dev_t device, const char *one, const char *other)
{
	struct attribute value = device_attribute(device_whole(device), one);

	return value.text[0] ? value : device_attribute(device_whole(device), other);
}

struct attribute device_model(dev_t device)
{
	return first_attribute(device, "device/model", "device/name");
}

struct attribute device_serial(dev_t device)
{
	struct attribute serial = first_attribute(device, "device/serial", "serial");
	char page[SYSFS_TEXT_SIZE] = "";

	if (serial.text[0])
		return serial;
	/* SCSI, SATA and USB disks have it in a page of vital product data. */
	sysfs_read_text(device_folder(device_whole(device)).text, "device/vpd_pg80", page);
	return without_padding(page + VPD_HEADER_SIZE);
}
