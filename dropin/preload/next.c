// SPDX-License-Identifier: MIT
#include "dropin/preload/next.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "dropin/preload/objects.h"

static ssize_t kernel_getrandom(void *out, size_t len, unsigned int flags)
{
	return syscall(SYS_getrandom, out, len, flags);
}

static int kernel_fill(void *out, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t got = kernel_getrandom((char *)out + done, len - done, 0);

		if (got > 0)
			done += got;
		else if (errno != EINTR)
			return -1;
	}
	return 0;
}

static int kernel_getentropy(void *out, size_t len)
{
	if (len <= MOST_ENTROPY)
		return kernel_fill(out, len);
	errno = EIO;
	return -1;
}

static void kernel_arc4random_buf(void *out, size_t len)
{
	if (kernel_fill(out, len))
		abort();
}

static uint32_t kernel_arc4random(void)
{
	uint32_t word;

	kernel_arc4random_buf(&word, sizeof(word));
	return word;
}

static uint32_t kernel_arc4random_uniform(uint32_t bound)
{
	return draw_below(bound, kernel_arc4random);
}

struct random_calls next = {
	kernel_getrandom,  kernel_getentropy,	      kernel_arc4random_buf,
	kernel_arc4random, kernel_arc4random_uniform,
};

static void *look_up(const char *name, void *otherwise, bool *is_usual)
{
	struct object object;
	void *function = find_next_function(name, &object);

	if (!function)
		return otherwise;
	/* Only a C library defines the function that starts a program. */
	*is_usual &=
		find_function(&object, "__libc_start_main") || strstr(object.path, "/libbsd.so");
	return function;
}

#define LOOK_UP(name, is_usual) (next.name = look_up(#name, next.name, is_usual))

bool find_next_calls(void)
{
	bool is_usual = true;

	LOOK_UP(getrandom, &is_usual);
	LOOK_UP(getentropy, &is_usual);
	LOOK_UP(arc4random_buf, &is_usual);
	LOOK_UP(arc4random, &is_usual);
	LOOK_UP(arc4random_uniform, &is_usual);
	return is_usual;
}
