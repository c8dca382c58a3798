// SPDX-License-Identifier: MIT
#include "daemon/stats/module.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/text.h"

#define DEVICE "class/misc/fastrand"
#define RESEEDS_PREFIX "reseeds_"
#define VALUE_SIZE 256

static bool read_value(int folder, const char *name, char value[VALUE_SIZE])
{
	int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	ssize_t len;

	if (fd < 0)
		return false;
	len = read(fd, value, VALUE_SIZE - 1);
	close(fd);
	if (len <= 0)
		return false;
	value[len - (value[len - 1] == '\n')] = '\0';
	return true;
}

static json_t *read_text(int folder, const char *name)
{
	char value[VALUE_SIZE], text[TEXT_ESCAPED_SIZE(VALUE_SIZE)];

	if (!read_value(folder, name, value))
		return json_null();
	text_escape(text, sizeof(text), value);
	return json_string(text);
}

/* Returns -1 unless the file holds a number. */
static long long read_count(int folder, const char *name)
{
	char value[VALUE_SIZE], *end;
	long long count;

	if (!read_value(folder, name, value) || !isdigit((unsigned char)value[0]))
		return -1;
	errno = 0;
	count = strtoll(value, &end, 10);
	return errno || *end ? -1 : count;
}

static json_t *count_or_null(long long count)
{
	return count < 0 ? json_null() : json_integer(count);
}

/* Lists the folder, since a later module may know more causes. */
static json_t *read_reseeds(int root)
{
	int fd = openat(root, DEVICE "/counters", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *folder = fd < 0 ? NULL : fdopendir(fd);
	json_t *reseeds = json_object();
	char cause[TEXT_ESCAPED_SIZE(NAME_MAX)];
	const struct dirent *entry;

	if (!folder) {
		if (fd >= 0)
			close(fd);
		return reseeds;
	}
	while ((entry = readdir(folder))) {
		if (strncmp(entry->d_name, RESEEDS_PREFIX, strlen(RESEEDS_PREFIX)) != 0)
			continue;
		text_escape(cause, sizeof(cause), entry->d_name + strlen(RESEEDS_PREFIX));
		json_object_set_new(reseeds, cause, count_or_null(read_count(fd, entry->d_name)));
	}
	closedir(folder);
	return reseeds;
}

json_t *module_document(const char *sysfs)
{
	/* If this fails so does each read, and the module is reported as not loaded. */
	int root = open(sysfs, O_PATH | O_DIRECTORY | O_CLOEXEC);
	long long clones = read_count(root, DEVICE "/clone_detection");
	long long last_reseed = read_count(root, DEVICE "/counters/last_reseed");
	json_t *generator = read_text(root, DEVICE "/generator");
	/* clang-format off */
	json_t *document = json_pack("{sb so so so so so so so so so so}",
		"loaded", json_is_string(generator),
		"version", read_text(root, "module/fastrand/version"),
		"generator", generator,
		"driver", read_text(root, DEVICE "/driver"),
		"backend", read_text(root, DEVICE "/backend"),
		"clone_detection", clones < 0 ? json_null() : json_boolean(clones),
		"generation", count_or_null(read_count(root, DEVICE "/generation")),
		"bytes", count_or_null(read_count(root, DEVICE "/counters/bytes")),
		"reads", count_or_null(read_count(root, DEVICE "/counters/reads")),
		"last_reseed", count_or_null(last_reseed ?: -1),
		"reseeds", read_reseeds(root));
	/* clang-format on */

	if (root >= 0)
		close(root);
	return document;
}
