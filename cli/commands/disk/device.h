/* SPDX-License-Identifier: MIT */
/* What sysfs says of a block device. What it does not say reads as "" or 0. */
#ifndef CLI_DISK_DEVICE_H
#define CLI_DISK_DEVICE_H

#include <glob.h>
#include <sys/types.h>

#include "common/sysfs.h"

struct attribute {
	char text[SYSFS_TEXT_SIZE];
};

/* The kernel's name for it, such as "sda1". */
struct attribute device_name(dev_t device);
struct attribute device_attribute(dev_t device, const char *name);
/* The disk that a partition is part of. Any other device is its own whole. */
dev_t device_whole(dev_t device);
/* Finds the paths that match @pattern in the device's folder. Free them with globfree(). */
void device_glob(dev_t device, const char *pattern, glob_t *found);
/* The device in whose folder @path stands, @depth levels down. */
dev_t device_above(const char *path, int depth);
/* Of the whole disk. */
struct attribute device_model(dev_t device);
struct attribute device_serial(dev_t device);

#endif
