/* SPDX-License-Identifier: MIT */
/* What the programs that run in a guest share. Each helper fails the case if it cannot work. */
#ifndef TESTS_DEVICE_H
#define TESTS_DEVICE_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fastrand_ioctl.h>
#include "tests/unit/harness.h"

#define PAGE ((size_t)getpagesize())
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

#define assert_fails(call, error)                   \
	do {                                        \
		errno = 0;                          \
		assert_int_equal((long)(call), -1); \
		assert_int_equal(errno, error);     \
	} while (0)

/* Opens the node that $NODE names, or /dev/fastrand. */
int open_node(int flags);
int open_control(void);
void read_fully(int fd, void *out, size_t len);
void read_and_discard(int fd, size_t len);

/* Fails if @bytes, of 16 or more, hold eight zero bytes in a row. */
void assert_filled(const void *bytes, size_t len);
void *map_zeros(size_t len);

uint64_t read_number(const char *path);
uint64_t counter(const char *name);
uint64_t generation(void);
void write_text(const char *path, const char *text);
void set_parameter(const char *name, const char *value);
/* Steps the test build's clock, which must be stopped. */
void pass_ticks(uint64_t ticks);

void pin_to(int cpu);
void need_two_cpus(void);
void become_ordinary_user(void);

/* Pins the caller, reseeds its generator, and leaves the buffer full but for 16 bytes. */
int open_primed(int cpu);

#endif
