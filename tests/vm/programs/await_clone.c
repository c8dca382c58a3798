// SPDX-License-Identifier: MIT
/* Prints the count of clones, waits in poll, and prints it again. */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include <fastrand_ioctl.h>

static void print_count(int fd)
{
	char text[32] = "";

	if (pread(fd, text, sizeof(text) - 1, 0) <= 0)
		err(1, "cannot read the count of clones");
	fputs(text, stdout);
	fflush(stdout);
}

int main(void)
{
	struct pollfd clones = { open(FASTRAND_SYSFS_PATH "/clones", O_RDONLY), POLLPRI, 0 };

	print_count(clones.fd);
	if (poll(&clones, 1, -1) != 1)
		err(1, "poll");
	print_count(clones.fd);
	return 0;
}
