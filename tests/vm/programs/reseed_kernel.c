// SPDX-License-Identifier: MIT
/*
 * Usage: reseed_kernel TEXT
 * What a sandbox platform's agent does after a restore, knowing nothing of fastrand: it gives the
 * kernel TEXT from the host, and has it reseed. It returns two ticks later.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/random.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>

static void await_tick(void)
{
	struct timespec before, now;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &before);
	do
		clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	while (now.tv_nsec == before.tv_nsec);
}

int main(int argc, char **argv)
{
	int fd = open("/dev/urandom", O_WRONLY);
	struct rand_pool_info *info;

	if (argc != 2)
		errx(2, "usage: reseed_kernel TEXT");
	info = calloc(1, sizeof(*info) + strlen(argv[1]));
	if (!info)
		err(1, "calloc");
	info->buf_size = (int)strlen(argv[1]);
	memcpy(info->buf, argv[1], info->buf_size);
	if (ioctl(fd, RNDADDENTROPY, info) || ioctl(fd, RNDRESEEDCRNG))
		err(1, "cannot reseed the kernel");
	free(info);
	await_tick();
	await_tick();
	return 0;
}
