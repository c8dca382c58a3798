// SPDX-License-Identifier: MIT
#include "cli/commands/disk/paths.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/descriptor.h"

#define SEED_SUFFIX ".seed"
#define RECORD_SUFFIX ".fill.json"

static const char *target_name(const struct target *target)
{
	static char resolved[PATH_MAX];

	/* A folder's path may end in "/" or ".". */
	if (!target->is_folder || !realpath(target->path, resolved))
		return basename(target->path);
	return resolved[1] ? basename(resolved) : "root";
}

char *default_seed_path(const struct target *target)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s" SEED_SUFFIX, target_name(target));
	return path;
}

static bool lies_in_a_folder(const char *seed_path)
{
	struct stat seed;

	return seed_path && strcmp(seed_path, "-") != 0 && descriptor_named_by(seed_path) < 0 &&
	       !stat(seed_path, &seed) && S_ISREG(seed.st_mode);
}

static void join_record_path(char path[PATH_MAX], const char *start, size_t len, const char *name)
{
	if (snprintf(path, PATH_MAX, "%.*s%s" RECORD_SUFFIX, (int)len, start, name) >= PATH_MAX)
		path[0] = '\0';
}

void record_path_by_target(char path[PATH_MAX], const struct target *target, const char *seed_path)
{
	if (!lies_in_a_folder(seed_path))
		seed_path = "";
	join_record_path(path, seed_path, strlen(seed_path) - strlen(basename(seed_path)),
			 target_name(target));
}

void record_path_by_seed(char path[PATH_MAX], const struct target *target, const char *seed_path)
{
	const char *suffix;

	if (!lies_in_a_folder(seed_path)) {
		record_path_by_target(path, target, seed_path);
		return;
	}
	suffix = strrchr(seed_path, '.');
	if (!suffix || strcmp(suffix, SEED_SUFFIX) != 0)
		suffix = strchr(seed_path, '\0');
	join_record_path(path, seed_path, (size_t)(suffix - seed_path), "");
}

void sync_folder_of(const char *path)
{
	int fd = open(folder_of(path).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return;
	fsync(fd);
	close(fd);
}

struct path folder_of(const char *path)
{
	size_t len = strlen(path) - strlen(basename(path));
	struct path folder;

	snprintf(folder.text, sizeof(folder.text), "%.*s.", (int)len, path);
	return folder;
}
