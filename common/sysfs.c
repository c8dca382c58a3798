// SPDX-License-Identifier: MIT
#include "common/sysfs.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool join_path(char path[PATH_MAX], const char *folder, const char *name)
{
	return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

int sysfs_read_text(const char *folder, const char *name, char text[SYSFS_TEXT_SIZE])
{
	char path[PATH_MAX];
	ssize_t len;
	int fd, err;

	text[0] = '\0';
	if (!join_path(path, folder, name))
		return -ENAMETOOLONG;
	fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	len = read(fd, text, SYSFS_TEXT_SIZE - 1);
	err = len < 0 ? -errno : 0;
	close(fd);
	if (len > 0)
		text[len - (text[len - 1] == '\n')] = '\0';
	return err;
}

static int64_t parse_count(const char *text)
{
	long long count;
	char *end;

	if (!isdigit((unsigned char)text[0]))
		return -1;
	errno = 0;
	count = strtoll(text, &end, 10);
	return errno || *end ? -1 : count;
}

static int64_t read_count(const char *folder, const char *name)
{
	char text[SYSFS_TEXT_SIZE];

	sysfs_read_text(folder, name, text);
	return parse_count(text);
}

static void read_counters(const char *node, struct sysfs_module *module)
{
	char path[PATH_MAX], text[SYSFS_TEXT_SIZE];
	DIR *folder = join_path(path, node, "counters") ? opendir(path) : NULL;
	const struct dirent *entry;

	if (!folder)
		return;
	while (module->counter_count < SYSFS_MAX_COUNTERS && (entry = readdir(folder))) {
		struct sysfs_counter *counter = &module->counters[module->counter_count];

		if (entry->d_name[0] == '.')
			continue;
		module->counters_refused |= sysfs_read_text(path, entry->d_name, text) == -EACCES;
		snprintf(counter->name, sizeof(counter->name), "%s", entry->d_name);
		counter->value = parse_count(text);
		module->counter_count++;
	}
	closedir(folder);
}

static void read_clone_detection(const char *node, struct sysfs_module *module)
{
	char *level = module->clone_detection_level, *source = module->clone_detection_source;

	module->clones = read_count(node, "clones");
	sysfs_read_text(node, "kernel_protection", module->kernel_protection);
	module->clone_detection = read_count(node, "clone_detection");
	sysfs_read_text(node, "clone_detection_source", source);
	/* A module that names no level knows of clones through the kernel's report alone. */
	if (sysfs_read_text(node, "clone_detection_level", level) == -ENOENT &&
	    module->clone_detection >= 0) {
		snprintf(level, SYSFS_TEXT_SIZE, module->clone_detection ? "reported" : "none");
		snprintf(source, SYSFS_TEXT_SIZE, module->clone_detection ? "kernel" : "none");
	}
}

void sysfs_read_module(const char *sysfs, struct sysfs_module *module)
{
	char node[PATH_MAX];

	*module = (struct sysfs_module){
		.generation = -1, .clones = -1, .clone_detection = -1, .last_selftest = -1
	};
	module->loaded = join_path(node, sysfs, "class/misc/fastrand") && !access(node, F_OK);
	if (!module->loaded)
		return;
	sysfs_read_text(sysfs, "module/fastrand/version", module->version);
	sysfs_read_text(node, "dev", module->device_numbers);
	sysfs_read_text(node, "generator", module->generator);
	sysfs_read_text(node, "driver", module->driver);
	sysfs_read_text(node, "builtin_driver", module->builtin_driver);
	sysfs_read_text(node, "backend", module->backend);
	module->generation = read_count(node, "generation");
	read_clone_detection(node, module);
	sysfs_read_text(node, "selftest", module->selftest);
	module->last_selftest = read_count(node, "last_selftest");
	read_counters(node, module);
}

int64_t sysfs_find_counter(const struct sysfs_module *module, const char *name)
{
	for (size_t i = 0; i < module->counter_count; i++) {
		if (strcmp(module->counters[i].name, name) == 0)
			return module->counters[i].value;
	}
	return -1;
}
