// SPDX-License-Identifier: MIT
/*
 * Usage: drawer SOURCE SIZE PORT UID
 * Draws SIZE bytes at a time from SOURCE, for ever, as the user UID. It sends the host a record of
 * each draw, or of each 16 KiB of a long one, through an I/O port. The port has no buffer, so
 * what a clone sends was not yet sent at the snapshot. tools/guest/clones.py reads the records.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <openssl/rand.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/io.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fastrand.h>
#include <fastrand_ioctl.h>

#define PIECE_SIZE 16384

struct record {
	uint8_t last_bytes[16];
	/* Whether the kernel had logged the clone before the draw began. */
	bool reported;
};

static bool draw_from_device(uint8_t *out, size_t len)
{
	static int fd = -1;

	if (fd < 0)
		fd = open(FASTRAND_DEVICE_PATH, O_RDONLY);
	return read(fd, out, len) == (ssize_t)len;
}

/* A newer libc would answer from the vDSO. */
static bool draw_from_getrandom(uint8_t *out, size_t len)
{
	return syscall(SYS_getrandom, out, len, 0) == (ssize_t)len;
}

/* Where time follows the instructions the counter runs at 1 GHz, so this is 250 microseconds. */
static bool draw_at_a_pace(uint8_t *out, size_t len)
{
	uint64_t start = __builtin_ia32_rdtsc();

	while (__builtin_ia32_rdtsc() - start < 250000)
		for (volatile int spin = 0; spin < 1000; spin++)
			;
	return draw_from_getrandom(out, len);
}

static bool draw_from_openssl(uint8_t *out, size_t len)
{
	return RAND_bytes(out, (int)len) == 1;
}

static bool draw_from_reserve(uint8_t *out, size_t len)
{
	static struct fastrand_reserve *reserve;

	if (len != 16 || (!reserve && fastrand_reserve_new(&reserve, NULL)))
		return false;
	fastrand_reserve_bytes(reserve, out, 16);
	return true;
}

static bool draw_from_library(uint8_t *out, size_t len)
{
	fastrand_bytes(out, len);
	return true;
}

/* Starts the shell command in $PROBE, with a socket for its input and output. */
static FILE *start_probe(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return NULL;
	if (!fork()) {
		dup2(ends[1], STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		execlp("sh", "sh", "-c", "exec $PROBE", NULL);
		_exit(1);
	}
	close(ends[1]);
	return fdopen(ends[0], "r");
}

/* A probe prints one draw in hexadecimal for each line that it is sent, so none waits in a queue. */
static bool draw_from_probe(uint8_t *out, size_t len)
{
	static FILE *probe;
	char line[64];

	probe = probe ? probe : start_probe();
	if (!probe || write(fileno(probe), "\n", 1) != 1 || !fgets(line, sizeof(line), probe))
		return false;
	line[strcspn(line, "\n")] = '\0';
	return OPENSSL_hexstr2buf_ex(out, len, NULL, line, '\0');
}

static const struct source {
	const char *name;
	bool (*draw)(uint8_t *out, size_t len);
} sources[] = {
	{ "device", draw_from_device },	  { "getrandom", draw_from_getrandom },
	{ "openssl", draw_from_openssl }, { "library", draw_from_library },
	{ "probe", draw_from_probe },	  { "paced-getrandom", draw_at_a_pace },
	{ "reserve", draw_from_reserve },
};

static const struct source *find_source(const char *name)
{
	for (size_t i = 0; i < sizeof(sources) / sizeof(*sources); i++)
		if (!strcmp(name, sources[i].name))
			return &sources[i];
	errx(2, "no source is called %s", name);
}

/* The kernel logs this line just after it has reseeded its own generator. */
static bool log_reports_clone(int kernel_log)
{
	char line[2048];
	ssize_t len;

	while ((len = read(kernel_log, line, sizeof(line) - 1)) > 0) {
		line[len] = 0;
		if (strstr(line, "crng reseeded due to virtual machine fork"))
			return true;
	}
	if (errno != EAGAIN)
		err(1, "cannot read the kernel's log");
	return false;
}

int main(int argc, char **argv)
{
	int kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	struct record record = { .reported = false };
	const struct source *source;
	unsigned short port;
	size_t size, piece;
	uint8_t *out;

	if (argc != 5)
		errx(2, "usage: drawer SOURCE SIZE PORT UID");
	source = find_source(argv[1]);
	size = strtoul(argv[2], NULL, 10);
	piece = size < PIECE_SIZE ? size : PIECE_SIZE;
	port = (unsigned short)strtoul(argv[3], NULL, 10);
	if (size < sizeof(record.last_bytes) || size % piece)
		errx(2, "SIZE must be from 16 to %d, or a multiple of that", PIECE_SIZE);
	out = malloc(size);
	if (!out || lseek(kernel_log, 0, SEEK_END) < 0 || ioperm(port, 1, 1) ||
	    setuid((uid_t)strtoul(argv[4], NULL, 10)))
		err(1, "cannot start");

	for (;;) {
		record.reported = record.reported || log_reports_clone(kernel_log);
		if (!source->draw(out, size))
			err(1, "a draw from %s failed", source->name);
		for (size_t end = piece; end <= size; end += piece) {
			memcpy(record.last_bytes, out + end - sizeof(record.last_bytes),
			       sizeof(record.last_bytes));
			/* libc does not tell the compiler that outsb() reads memory. */
			__asm__ __volatile__("" : : "r"(&record) : "memory");
			outsb(port, &record, sizeof(record));
		}
	}
}
