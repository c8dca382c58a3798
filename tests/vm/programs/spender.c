// SPDX-License-Identifier: MIT
/*
 * Usage: spender LEN. For a search of the guest's memory, on the test build.
 * Reads LEN bytes and prints, in hex, the key before, the two ends of the output, and the key
 * after. The reading thread then makes no other system call, which would overwrite whatever the
 * read left on its kernel stack. The program stays until it is killed.
 */
#include <pthread.h>

#include "device.h"
#include "tests/vm/kmod/entry.h"

#define SAMPLE 16

static int fd;
static size_t len;
static volatile bool has_read;
static u8 *out;

/* A byte at a time, so that no register holds enough to be found. */
static void print_hex(const char *name, volatile u8 *bytes, size_t count)
{
	printf("%s ", name);
	for (size_t i = 0; i < count; i++)
		printf("%02x", bytes[i]);
	putchar('\n');
}

static void print_key(const char *name)
{
	struct secrets secrets;

	assert_return_code(ioctl(fd, TEST_IOC_SECRETS, &secrets), errno);
	print_hex(name, secrets.key, sizeof(secrets.key));
	explicit_bzero(&secrets, sizeof(secrets));
}

static void *read_then_spin(void *unused)
{
	read_fully(fd, out, len);
	for (has_read = true; has_read;)
		;
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t reader;

	assert_int_equal(argc, 2);
	len = strtoul(argv[1], NULL, 10);
	out = memset(map_zeros(len), 1, len);
	fd = open_primed(0);
	/* The read then needs a request of its own, however short it is. */
	read_and_discard(fd, 4 * KIB - 16);
	print_key("old_key");
	assert_int_equal(pthread_create(&reader, NULL, read_then_spin, NULL), 0);
	while (!has_read)
		usleep(1000);
	print_hex("first_bytes", out, SAMPLE);
	print_hex("last_bytes", out + len - SAMPLE, SAMPLE);
	explicit_bzero(out, len);
	print_key("new_key");
	close(fd);
	fclose(stdout);
	return pthread_join(reader, NULL);
}
