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

/* Where it can, this touches neither libc nor errno: for a lone draw each is a cache miss. */
FR_INLINE long ask_for_entropy(u8 *out, size_t len)
{
#if defined(__x86_64__) && defined(__LP64__)
	long got = SYS_getrandom;

	__asm__ __volatile__("syscall"
			     : "+a"(got)
			     : "D"(out), "S"(len), "d"(0L)
			     : "rcx", "r11", "memory");
	return got;
#else
	int saved_errno = errno;
	long got = syscall(SYS_getrandom, out, len, 0);

	got = got < 0 ? -errno : got;
	errno = saved_errno;
	return got;
#endif
}

FR_HOT int fr_kernel_entropy(u8 *out, size_t len)
{
	while (len) {
		long got = ask_for_entropy(out, len);

		if (got > 0) {
			out += got;
			len -= got;
		} else if (got != -EINTR) {
			return got == -ENOSYS ? -ENOSYS : -EPERM;
		}
	}
	return 0;
}
