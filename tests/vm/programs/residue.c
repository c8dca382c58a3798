// SPDX-License-Identifier: MIT
/* What a read leaves on the kernel's stack and in the buffer, which the test build shows. */
#include "device.h"
#include "tests/vm/kmod/entry.h"

#define ROUNDS 100

static bool is_part_of(u64 word, const u8 *secret, size_t len)
{
	u64 top = word >> 48;

	/* Counts and addresses are most of a stack, and one random word in 2^15. */
	return top && top != 0xffff && memmem(secret, len, &word, sizeof(word));
}

static void assert_absent(const struct interrupted_read *call, const char *what, const u8 *secret,
			  size_t len)
{
	for (size_t i = 0; i < FR_ARRAY_SIZE(call->stack); i++) {
		if (is_part_of(call->stack[i], secret, len))
			fail_msg("a read of %llu bytes left a word of its %s %zu bytes down",
				 call->len, what, sizeof(call->stack) - i * sizeof(u64));
	}
	for (size_t i = 0; i < FR_ARRAY_SIZE(call->registers); i++) {
		if (is_part_of(call->registers[i], secret, len))
			fail_msg("a read of %llu bytes kept a word of its %s in a register",
				 call->len, what);
	}
}

/* An interrupt saves the registers on the stack, below what the code itself uses. */
CASE(an_interrupted_read_leaves_nothing_on_the_kernel_stack)
{
	static const size_t lengths[] = { 16, 256, 5001 };
	static struct interrupted_read call;
	u8 *out = memset(map_zeros(2 * PAGE), 1, 2 * PAGE);
	int fd = open_primed(0);

	for (size_t i = 0; i < ROUNDS * FR_ARRAY_SIZE(lengths); i++) {
		call = (struct interrupted_read){ .out = (uintptr_t)out,
						  .len = lengths[i / ROUNDS] };
		assert_return_code(ioctl(fd, TEST_IOC_INTERRUPTED_READ, &call), errno);
		assert_absent(&call, "key", call.key, sizeof(call.key));
		assert_absent(&call, "output", out, call.len);
	}
}

CASE(a_small_read_is_wiped_from_the_buffer_at_every_length)
{
	int fd = open_primed(0);

	for (size_t len = 1; len <= 40; len++) {
		read_and_discard(fd, len);
		assert_int_equal(ioctl(fd, TEST_IOC_BUFFER_IS_WIPED), 1);
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(an_interrupted_read_leaves_nothing_on_the_kernel_stack),
		cmocka_unit_test(a_small_read_is_wiped_from_the_buffer_at_every_length),
	};

	return RUN_CASES(cases, argc, argv);
}
