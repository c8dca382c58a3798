// SPDX-License-Identifier: GPL-2.0
/* Stands in for a vmgenid driver that is a module, since Debian's kernels have theirs built in. */
#include <linux/acpi.h>
#include <linux/module.h>
#include <linux/platform_device.h>

static const struct acpi_device_id ids[] = { { "QEMUVGID" }, {} };

static struct platform_driver late_driver = {
	.driver = { .name = "vmgenid", .acpi_match_table = ids },
};

module_platform_driver(late_driver);
MODULE_DESCRIPTION("Binds to the VMGENID device and does nothing");
MODULE_LICENSE("GPL");
