// SPDX-License-Identifier: MIT
/*
 * Preloaded into the daemon. Files in the folder MOCK_FOLDER say how the system behaves:
 *
 *   hang-read      while it exists, reading a file that holds the word "hang" does not return
 *   hang-selftest  likewise for the module's self-tests
 *   selftest       the errno that they end with, or 0; each request adds a byte to "requests"
 */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fastrand_ioctl.h"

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

static int answer_selftest(void)
{
	char path[PATH_MAX], answer[16] = "";
	FILE *file = fopen(mock_path(path, "requests"), "ae");

	fputc('.', file);
	fclose(file);
	hang_while_there_is("hang-selftest");
	file = fopen(mock_path(path, "selftest"), "re");
	if (!file)
		return ENOTTY;
	if (!fgets(answer, sizeof(answer), file))
		abort();
	fclose(file);
	return atoi(answer);
}

int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;
	void *argument;

	if (request == FASTRAND_IOC_SELFTEST) {
		errno = answer_selftest();
		return errno ? -1 : 0;
	}
	va_start(arguments, request);
	argument = va_arg(arguments, void *);
	va_end(arguments);
	return (int)syscall(SYS_ioctl, fd, request, argument);
}
