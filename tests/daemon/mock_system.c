// SPDX-License-Identifier: MIT
/*
 * Preloaded into the daemon. Files in the folder MOCK_FOLDER say how the system behaves: while
 * "hang-read" exists, reading a file that holds the word "hang" never returns.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *mock_path(char path[PATH_MAX], const char *name)
{
	snprintf(path, PATH_MAX, "%s/%s", getenv("MOCK_FOLDER"), name);
	return path;
}

/* Creates "hanging" to show that it has begun. */
static void hang_while_there_is(const char *name)
{
	char path[PATH_MAX];

	if (access(mock_path(path, name), F_OK))
		return;
	fclose(fopen(mock_path(path, "hanging"), "we"));
	while (!access(mock_path(path, name), F_OK))
		usleep(10000);
}

ssize_t read(int fd, void *buffer, size_t len)
{
	ssize_t (*real_read)(int, void *, size_t) = dlsym(RTLD_NEXT, "read");
	ssize_t got = real_read(fd, buffer, len);

	if (got > 0 && memmem(buffer, got, "hang", strlen("hang")))
		hang_while_there_is("hang-read");
	return got;
}
