// SPDX-License-Identifier: GPL-2.0
#include <linux/device.h>

#include "backend.h"
#include "clone.h"
#include "cpus.h"
#include "generation.h"
#include "health.h"
#include "node.h"
#include "restore.h"

static const struct fr_backend *backend_of(struct device *device)
{
	struct miscdevice *misc = dev_get_drvdata(device);

	return &fr_backends[container_of(misc, struct fr_node, misc)->kind];
}

#define VALUE_FILE(name, format, value)                                                       \
	static ssize_t name##_show(struct device *device, struct device_attribute *attribute, \
				   char *text)                                                \
	{                                                                                     \
		return sysfs_emit(text, format "\n", value);                                  \
	}                                                                                     \
	static DEVICE_ATTR_RO(name)

VALUE_FILE(generator, "%s", backend_of(device)->algorithm->name);
VALUE_FILE(driver, "%s", backend_of(device)->driver);
VALUE_FILE(backend, "%s", backend_of(device)->builtin ? "builtin" : "kernel");
VALUE_FILE(builtin_driver, "%s", backend_of(device)->builtin_driver);
VALUE_FILE(generation, "%llu", READ_ONCE(fr_page->generation));
VALUE_FILE(clones, "%llu", fr_clone_count());
VALUE_FILE(kernel_protection, "%s", fr_kernel_protection());
VALUE_FILE(clone_detection, "%d", fr_clones_detected());
VALUE_FILE(clone_detection_level, "%s", fr_clone_detection_level());
VALUE_FILE(clone_detection_source, "%s", fr_clone_detection_source());
VALUE_FILE(selftest, "%s", fr_any_cipher_has_failed() ? "failed" : "passed");
VALUE_FILE(last_selftest, "%lld", fr_health_tested_at());

struct counter_file {
	struct device_attribute attribute;
	size_t offset;
};

static ssize_t counter_show(struct device *device, struct device_attribute *attribute, char *text)
{
	size_t offset = container_of(attribute, struct counter_file, attribute)->offset;
	struct fr_counters total;

	fr_cpus_total(&total);
	return sysfs_emit(text, "%llu\n", *(u64 *)((u8 *)&total + offset));
}

/* Counters reveal other users' activity. udev opens them to the group "fastrand". */
#define COUNTER_FILE(name, member)                      \
	static struct counter_file name##_file = {      \
		__ATTR(name, 0440, counter_show, NULL), \
		offsetof(struct fr_counters, member),   \
	};
#define RESEED_FILE(constant, name) COUNTER_FILE(reseeds_##name, reseeds[FR_CAUSE_##constant])
#define RESEED_ENTRY(constant, name) &reseeds_##name##_file.attribute.attr,

COUNTER_FILE(bytes, bytes)
COUNTER_FILE(reads, reads)
COUNTER_FILE(last_reseed, last_reseed)
FR_CAUSES(RESEED_FILE)

static struct attribute *counter_files[] = {
	&bytes_file.attribute.attr,
	&reads_file.attribute.attr,
	&last_reseed_file.attribute.attr,
	FR_CAUSES(RESEED_ENTRY) NULL,
};

static struct attribute *node_files[] = {
	&dev_attr_generator.attr,
	&dev_attr_driver.attr,
	&dev_attr_backend.attr,
	&dev_attr_builtin_driver.attr,
	NULL,
};

static struct attribute *module_files[] = {
	&dev_attr_generation.attr,
	&dev_attr_clones.attr,
	&dev_attr_kernel_protection.attr,
	&dev_attr_clone_detection.attr,
	&dev_attr_clone_detection_level.attr,
	&dev_attr_clone_detection_source.attr,
	&dev_attr_selftest.attr,
	&dev_attr_last_selftest.attr,
	NULL,
};

static const struct attribute_group counter_group = { .name = "counters", .attrs = counter_files };
static const struct attribute_group node_group = { .attrs = node_files };
static const struct attribute_group module_group = { .attrs = module_files };

const struct attribute_group *fr_main_node_groups[] = { &node_group, &module_group, &counter_group,
							NULL };
const struct attribute_group *fr_node_groups[] = { &node_group, NULL };
