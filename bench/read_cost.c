// SPDX-License-Identifier: MIT
/*
 * Usage: read_cost [--prediction-resistance] [--splice | --sendfile | --lone] BYTES DEVICE SIZE...
 * Prints "SIZE COST" for each size: the nanoseconds that one read takes, in the best of three
 * batches of about BYTES each. Under QEMU's -icount shift=0 a nanosecond is one instruction.
 * A splice goes through a pipe to /dev/null, and a sendfile straight there. With --lone, each read
 * comes 12 ms after the last, and the cost is the mean of LONE_READS of them.
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <time.h>
#include <unistd.h>

#include <fastrand_ioctl.h>

#define BATCHES 3
#define MIN_READS 2
/* Even 1-byte reads then span several refills of the largest buffer. */
#define MAX_READS 32768
/* Enough 16-byte reads to empty the default buffer. */
#define LONE_READS 256
#define LONE_PAUSE_US 12000

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

typedef ssize_t read_call(int fd, void *out, size_t size);

static int null_device, pipe_ends[2];

static ssize_t read_by_splice(int fd, void *unused __attribute__((unused)), size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t moved = splice(fd, NULL, pipe_ends[1], NULL, size - done, 0);

		if (moved <= 0 || splice(pipe_ends[0], NULL, null_device, NULL, moved, 0) != moved)
			return -1;
		done += moved;
	}
	return (ssize_t)done;
}

static ssize_t read_by_sendfile(int fd, void *unused __attribute__((unused)), size_t size)
{
	return sendfile(null_device, fd, NULL, size);
}

static double batch_time(read_call *call, int fd, void *out, size_t size, size_t reads)
{
	double start = now();

	for (size_t i = 0; i < reads; i++)
		if (call(fd, out, size) != (ssize_t)size)
			err(1, "a read of %zu bytes failed or was short", size);
	return now() - start;
}

static double lone_cost(int fd, void *out, size_t size)
{
	double total = 0;

	for (int i = 0; i < LONE_READS; i++) {
		usleep(LONE_PAUSE_US);
		/* A batch of no reads takes as long as looking at the clock. */
		total += batch_time(read, fd, out, size, 1) - batch_time(read, fd, out, size, 0);
	}
	return total / LONE_READS;
}

static double busy_cost(read_call *call, int fd, void *out, size_t size, size_t batch_bytes)
{
	size_t reads = batch_bytes / size;
	double best = 0;

	reads = reads < MIN_READS ? MIN_READS : reads > MAX_READS ? MAX_READS : reads;
	for (int batch = 0; batch < BATCHES; batch++) {
		double cost = batch_time(call, fd, out, size, reads) / (double)reads;

		if (!batch || cost < best)
			best = cost;
	}
	return best;
}

int main(int argc, char **argv)
{
	__u32 flags = FASTRAND_FILE_PREDICTION_RESISTANCE;
	read_call *call = read;
	bool resistant = false, lone = false;
	int fd;

	for (; argc > 1 && argv[1][0] == '-'; argc--, argv++) {
		if (!strcmp(argv[1], "--prediction-resistance"))
			resistant = true;
		else if (!strcmp(argv[1], "--splice"))
			call = read_by_splice;
		else if (!strcmp(argv[1], "--sendfile"))
			call = read_by_sendfile;
		else if (!strcmp(argv[1], "--lone"))
			lone = true;
		else
			errx(2, "%s is not an option", argv[1]);
	}
	if (argc < 4)
		errx(2,
		     "usage: read_cost [--prediction-resistance] [--splice | --sendfile | --lone] "
		     "BYTES DEVICE SIZE...");
	null_device = open("/dev/null", O_WRONLY);
	if (null_device < 0 || pipe(pipe_ends))
		err(1, "cannot open /dev/null and a pipe");
	fd = open(argv[2], O_RDONLY);
	if (fd < 0 || (resistant && ioctl(fd, FASTRAND_IOC_SET_FLAGS, &flags)))
		err(1, "%s", argv[2]);
	for (int i = 3; i < argc; i++) {
		size_t size = strtoull(argv[i], NULL, 10);
		void *out = mmap(NULL, size, PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

		if (out == MAP_FAILED)
			err(2, "cannot map %s bytes", argv[i]);
		printf("%zu %.1f\n", size,
		       lone ? lone_cost(fd, out, size) :
			      busy_cost(call, fd, out, size, strtoull(argv[1], NULL, 10)));
		munmap(out, size);
	}
	return 0;
}
