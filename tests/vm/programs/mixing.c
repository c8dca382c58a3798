// SPDX-License-Identifier: MIT
/* With the test build's secrets, the library's code must predict the device's very bytes. */
#include "device.h"
#include "core/choice.h"
#include "tests/vm/kmod/entry.h"

#define LEN 5000

static struct secrets secrets_of(int fd)
{
	struct secrets secrets;

	assert_return_code(ioctl(fd, TEST_IOC_SECRETS, &secrets), errno);
	return secrets;
}

static void copy_generator(int fd, struct fr_generator *twin)
{
	const struct fr_builtin *builtin = fr_builtins;
	struct secrets secrets = secrets_of(fd);
	const struct fr_algorithm *algorithm;
	struct fastrand_device_info info;

	assert_return_code(ioctl(fd, FASTRAND_IOC_GET_INFO, &info), errno);
	algorithm = fr_algorithm_find(info.generator);
	while (builtin->ops->kind != algorithm->cipher || builtin->needs)
		builtin++;
	fr_generator_init(twin, algorithm, builtin->ops, NULL);
	memcpy(twin->key, secrets.key, sizeof(twin->key));
	memcpy(twin->v, secrets.v, sizeof(twin->v));
	fr_cipher_set_key(&twin->cipher, twin->key, algorithm->key_len);
	twin->seeded = true;
}

static void assert_next_request(struct fr_generator *twin, const u8 *actual, size_t len,
				struct fr_span additional)
{
	u8 expected[LEN];

	assert_int_equal(fr_generator_generate(twin, expected, len, additional), 0);
	assert_memory_equal(actual, expected, len);
}

CASE(a_long_read_is_one_request)
{
	int fd = open_primed(0);
	struct fr_generator twin;
	u8 out[LEN];

	/* A page fault would start a second request. */
	explicit_bzero(out, LEN);
	copy_generator(fd, &twin);
	for (int i = 0; i < 2; i++) {
		read_fully(fd, out, LEN);
		assert_next_request(&twin, out, LEN, FR_NO_INPUT);
	}
}

CASE(additional_input_reaches_the_generator)
{
	int fd = open_primed(0);
	u8 out[16];
	const struct fr_span context = { (const u8 *)"context", 7 };
	struct fastrand_device_request request = { .out = (uintptr_t)out,
						   .out_len = sizeof(out),
						   .additional = (uintptr_t)context.data,
						   .additional_len = (u32)context.len };
	struct fr_generator twin;

	copy_generator(fd, &twin);
	assert_int_equal(ioctl(fd, FASTRAND_IOC_GENERATE, &request), sizeof(out));
	assert_next_request(&twin, out, sizeof(out), context);
}

/* As SP 800-90A 9.3.1 has it, the reseed takes the additional input, and the request does not. */
CASE(a_reseed_mixes_the_old_state_the_kernels_bytes_and_what_was_written)
{
	int fd = open_primed(0), writers[] = { fd, open_control() };
	u8 out[16], entropy[64];
	const struct fr_span context = { (const u8 *)"context", 7 };
	struct fastrand_device_request request = { .out = (uintptr_t)out,
						   .out_len = sizeof(out),
						   .additional = (uintptr_t)context.data,
						   .additional_len = (u32)context.len,
						   .flags = FASTRAND_FILE_PREDICTION_RESISTANCE };

	assert_return_code(ioctl(fd, TEST_IOC_RECORD_ENTROPY), errno);
	for (int i = 0; i < 2; i++) {
		struct secrets before = secrets_of(fd), after;
		struct fr_generator twin;

		assert_int_equal(write(writers[i], "same text", 9), 9);
		read_and_discard(fd, 16);
		copy_generator(fd, &twin);
		assert_int_equal(ioctl(fd, FASTRAND_IOC_GENERATE, &request), sizeof(out));
		after = secrets_of(fd);
		assert_memory_not_equal(before.pool, after.pool, 32);
		assert_memory_not_equal(before.entropy, after.entropy, 32);
		memcpy(entropy, after.entropy, 32);
		memcpy(entropy + 32, after.pool, 32);
		assert_int_equal(
			fr_generator_reseed(&twin, (struct fr_span){ entropy, 64 }, context), 0);
		assert_next_request(&twin, out, sizeof(out), FR_NO_INPUT);
	}
}

CASE(a_lone_read_is_the_generators_bytes_xored_with_the_kernels)
{
	int fd = open_primed(0);
	u8 out[32], buffer[4 * KIB];
	struct fr_generator twin;
	struct secrets secrets;

	read_and_discard(fd, sizeof(buffer) - 16);
	copy_generator(fd, &twin);
	assert_int_equal(fr_generator_generate(&twin, buffer, sizeof(buffer), FR_NO_INPUT), 0);
	assert_return_code(ioctl(fd, TEST_IOC_RECORD_ENTROPY), errno);
	pass_ticks(1);
	/* The first read fills the buffer, under a seed that is too old for the second to trust. */
	for (size_t read = 1; read <= 2; read++) {
		read_fully(fd, out, sizeof(out));
		secrets = secrets_of(fd);
		assert_filled(secrets.entropy, sizeof(out));
		for (size_t i = 0; i < sizeof(out); i++)
			out[i] ^= secrets.entropy[i];
		assert_memory_equal(out, buffer + sizeof(buffer) - read * sizeof(out), sizeof(out));
	}
	assert_int_equal(ioctl(fd, TEST_IOC_BUFFER_IS_WIPED), 1);
}

CASE(each_cpu_has_a_generator_of_its_own)
{
	struct secrets first, second;
	int fd;

	need_two_cpus();
	fd = open_primed(0);
	first = secrets_of(fd);
	pin_to(1);
	read_and_discard(fd, 16);
	second = secrets_of(fd);
	assert_memory_not_equal(first.key, second.key, 16);
	read_and_discard(fd, MIB);
	pin_to(0);
	second = secrets_of(fd);
	assert_memory_equal(first.key, second.key, sizeof(first.key));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(a_long_read_is_one_request),
		cmocka_unit_test(additional_input_reaches_the_generator),
		cmocka_unit_test(
			a_reseed_mixes_the_old_state_the_kernels_bytes_and_what_was_written),
		cmocka_unit_test(a_lone_read_is_the_generators_bytes_xored_with_the_kernels),
		cmocka_unit_test(each_cpu_has_a_generator_of_its_own),
	};

	return RUN_CASES(cases, argc, argv);
}
