// SPDX-License-Identifier: MIT
#include "kernel.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

int fr_open_file(const char *path, int more_flags)
{
	int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | more_flags;
	long fd = syscall(SYS_openat, AT_FDCWD, path, flags);

	return fd < 0 ? -errno : (int)fd;
}

long fr_read_file(int fd, void *out, size_t len)
{
	long got;

	do
		got = syscall(SYS_read, fd, out, len);
	while (got < 0 && errno == EINTR);
	return got < 0 ? -errno : got;
}

void fr_close_file(int fd)
{
	syscall(SYS_close, fd);
}

int fr_kernel_entropy(u8 *out, size_t len)
{
	while (len) {
		long got = syscall(SYS_getrandom, out, len, 0);

		if (got > 0) {
			out += got;
			len -= got;
		} else if (!got || errno != EINTR) {
			return got && errno == ENOSYS ? -ENOSYS : -EPERM;
		}
	}
	return 0;
}
