// SPDX-License-Identifier: MIT
#include "dropin/preload/config.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "dropin/lines.h"

#define BLANKS " \t\r"
/* Bounds the work and the stack where files include each other. */
#define MOST_DEPTH 4

struct search {
	struct findings found;
	int depth;
};

static void search_path(const char *path, struct search *search);

static bool has_key(const char *line, const char *key)
{
	size_t len = strlen(key);

	return !strncmp(line, key, len) && line[len] && strchr(BLANKS "=.", line[len]);
}

static void search_include(char *operand, struct search *search)
{
	char *path = operand + strspn(operand, BLANKS "=\"");
	size_t len = strlen(path);

	while (len && strchr(BLANKS "\"", path[len - 1]))
		path[--len] = '\0';
	/* OpenSSL would expand these, or look in a folder that the program may yet choose. */
	if (*path != '/' || strpbrk(path, "$\\\"'"))
		search->found.may_choose_generator = true;
	else
		search_path(path, search);
}

static void search_line(char *line, void *context)
{
	struct search *search = context;

	line += strspn(line, BLANKS "\xef\xbb\xbf"); /* and a byte order mark */
	line[strcspn(line, "#")] = '\0';
	if (has_key(line, ".include"))
		search_include(line + strlen(".include"), search);
	search->found.names_fips |= has_key(line, "fips") || strstr(line, "fips=yes");
	search->found.may_choose_generator |= has_key(line, "random");
}

/* opendir() would call malloc. */
static void search_folder(const char *folder, struct search *search)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	_Alignas(struct dirent) char entries[1024];
	char path[PATH_MAX];
	long got;

	if (fd < 0)
		return;
	while ((got = syscall(SYS_getdents64, fd, entries, sizeof(entries))) > 0) {
		for (char *at = entries; at < entries + got;) {
			const struct dirent *entry = (const void *)at;
			const char *suffix = strrchr(entry->d_name, '.') ?: "";

			if ((!strcmp(suffix, ".cnf") || !strcmp(suffix, ".conf")) &&
			    snprintf(path, sizeof(path), "%s/%s", folder, entry->d_name) < PATH_MAX)
				search_path(path, search);
			at += entry->d_reclen;
		}
	}
	close(fd);
}

static void search_path(const char *path, struct search *search)
{
	struct stat file;

	/* OpenSSL finds nothing there either. */
	if (!strcmp(path, "/dev/null") || stat(path, &file))
		return;
	search->depth++;
	if (search->depth <= MOST_DEPTH && S_ISREG(file.st_mode))
		for_each_line(path, search_line, search);
	else if (search->depth <= MOST_DEPTH && S_ISDIR(file.st_mode))
		search_folder(path, search);
	else /* a pipe can be read only once */
		search->found.may_choose_generator = true;
	search->depth--;
}

struct findings search_openssl_config(void)
{
	struct search search = { 0 };

	search_path(getenv("OPENSSL_CONF") ?: OPENSSL_CONF_FILE, &search);
	return search.found;
}
