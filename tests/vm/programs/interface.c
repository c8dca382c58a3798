// SPDX-License-Identifier: MIT
/* The ioctls, the generation page, the counters and the control node. */
#include <linux/random.h>
#include <poll.h>

#include "device.h"

#define RESIZED(command, size) _IOC(_IOC_DIR(command), _IOC_TYPE(command), _IOC_NR(command), size)

static int entropy_count(int fd)
{
	int bits = -1;

	assert_return_code(ioctl(fd, RNDGETENTCNT, &bits), errno);
	return bits;
}

CASE(info_names_the_generator_at_any_size)
{
	struct {
		struct fastrand_device_info info;
		uint64_t from_a_later_header;
	} larger = { .from_a_later_header = 1 };
	int fd = open_node(O_RDONLY);
	char shown[16] = "";

	assert_true(read(open(FASTRAND_SYSFS_PATH "/generator", O_RDONLY), shown, 15) > 0);
	assert_return_code(ioctl(fd, RESIZED(FASTRAND_IOC_GET_INFO, sizeof(larger)), &larger),
			   errno);
	assert_int_equal(larger.info.magic, FASTRAND_DEVICE_MAGIC);
	assert_string_equal(larger.info.generator, strtok(shown, "\n"));
	assert_int_equal(larger.from_a_later_header, 0);
	assert_fails(ioctl(fd, RESIZED(FASTRAND_IOC_GET_INFO, 8), &larger), EINVAL);
	assert_fails(ioctl(fd, FASTRAND_IOC_GET_INFO, NULL), EFAULT);
}

CASE(flags_belong_to_one_open_file)
{
	int fd = open_node(O_RDONLY), other = open_node(O_RDONLY);
	__u32 flags = FASTRAND_FILE_PREDICTION_RESISTANCE, unknown = 2;

	assert_return_code(ioctl(fd, FASTRAND_IOC_SET_FLAGS, &flags), errno);
	assert_fails(ioctl(fd, FASTRAND_IOC_SET_FLAGS, &unknown), EINVAL);
	assert_return_code(ioctl(other, FASTRAND_IOC_GET_FLAGS, &flags), errno);
	assert_int_equal(flags, 0);
	assert_return_code(ioctl(fd, FASTRAND_IOC_GET_FLAGS, &flags), errno);
	assert_int_equal(flags, FASTRAND_FILE_PREDICTION_RESISTANCE);
}

CASE(generate_checks_its_request)
{
	uint8_t *out = map_zeros(50000);
	const struct fastrand_device_request good = { .out = (uintptr_t)out,
						      .out_len = 50000,
						      .additional = (uintptr_t) "context",
						      .additional_len = 7 };
	struct fastrand_device_request bad[2] = { good };
	unsigned long later_header = RESIZED(FASTRAND_IOC_GENERATE, sizeof(bad));
	int fd = open_node(O_RDONLY);

	assert_int_equal(ioctl(fd, FASTRAND_IOC_GENERATE, &good), 50000);
	assert_filled(out, 50000);
	assert_int_equal(ioctl(fd, later_header, bad), 50000);
	bad[1].flags = 1;
	assert_fails(ioctl(fd, later_header, bad), E2BIG);
	assert_fails(ioctl(open_node(O_WRONLY), FASTRAND_IOC_GENERATE, &good), EBADF);

#define assert_refused(member, value, error)                                \
	do {                                                                \
		bad[0] = good;                                              \
		bad[0].member = value;                                      \
		assert_fails(ioctl(fd, FASTRAND_IOC_GENERATE, bad), error); \
	} while (0)
	assert_refused(flags, 2, EINVAL);
	assert_refused(reserved, 1, EINVAL);
	assert_refused(additional_len, FASTRAND_DEVICE_MAX_ADDITIONAL + 1, EMSGSIZE);
	assert_refused(additional, 8, EFAULT);
	assert_refused(out, 8, EFAULT);
	assert_refused(out, 0xffffffff81000000, EFAULT);
}

CASE(ordinary_nodes_take_nothing_privileged_even_from_root)
{
	static const unsigned long privileged[] = { FASTRAND_IOC_RESEED, FASTRAND_IOC_SELFTEST,
						    RNDADDENTROPY,	 RNDADDTOENTCNT,
						    RNDCLEARPOOL,	 RNDRESEEDCRNG,
						    RNDZAPENTCNT,	 FASTRAND_IOC_CLONED };
	int fd = open_node(O_RDWR);
	uint64_t old = generation();

	for (size_t i = 0; i < sizeof(privileged) / sizeof(*privileged); i++)
		assert_fails(ioctl(fd, privileged[i], map_zeros(PAGE)), EPERM);
	assert_int_equal(generation(), old);
	assert_int_equal(entropy_count(fd), entropy_count(open("/dev/urandom", O_RDONLY)));
	assert_false(isatty(fd));
}

CASE(an_ordinary_user_reads_but_sees_no_counters_and_no_control_node)
{
	become_ordinary_user();
	read_and_discard(open_node(O_RDWR), 16);
	assert_true(generation() > 0);
	assert_fails(open(FASTRAND_CONTROL_PATH, O_WRONLY), EACCES);
	assert_fails(open(FASTRAND_SYSFS_PATH "/counters/bytes", O_RDONLY), EACCES);
	assert_fails(open(FASTRAND_SYSFS_PATH "/counters/reads", O_RDONLY), EACCES);
	assert_fails(open("/sys/module/fastrand/parameters/personalization", O_RDONLY), EACCES);
}

CASE(counters_count_what_was_returned)
{
	int fd = open_primed(0);
	uint64_t bytes = counter("bytes"), reads = counter("reads");

	read_and_discard(fd, 5);
	read_and_discard(fd, 100000);
	assert_int_equal(counter("bytes") - bytes, 100005);
	assert_int_equal(counter("reads") - reads, 2);
}

CASE(the_page_follows_the_generation)
{
	int fd = open_node(O_RDWR);
	volatile struct fastrand_page *page = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0);

	assert_ptr_not_equal(page, MAP_FAILED);
	assert_return_code(ioctl(open_control(), FASTRAND_IOC_RESEED), errno);
	assert_int_equal(page->generation, generation());

	if (!(page->flags & FASTRAND_PAGE_VMCLOCK))
		assert_fails(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, PAGE), EINVAL);

	/* Allocators and checkpointers drop pages wholesale. */
	madvise((void *)page, PAGE, MADV_DONTNEED);
	assert_int_equal(page->generation, generation());
}

CASE(the_control_node_takes_the_kernels_ioctls)
{
	struct rand_pool_info *info = map_zeros(PAGE);
	int control = open_control(), read_only = open(FASTRAND_CONTROL_PATH, O_RDONLY);
	uint64_t old = generation();

	*info = (struct rand_pool_info){ .entropy_count = 256, .buf_size = 32 };
	become_ordinary_user();
	assert_return_code(ioctl(control, RNDADDENTROPY, info), errno);
	assert_return_code(ioctl(control, RNDRESEEDCRNG), errno);
	assert_int_equal(generation(), old + 2);

	assert_fails(ioctl(read_only, RNDADDENTROPY, info), EBADF);
	assert_fails(ioctl(read_only, FASTRAND_IOC_RESEED), EBADF);
	assert_fails(ioctl(read_only, FASTRAND_IOC_SELFTEST), EBADF);
	assert_return_code(ioctl(control, FASTRAND_IOC_SELFTEST), errno);
	info->buf_size = -1;
	assert_fails(ioctl(control, RNDADDENTROPY, info), EINVAL);
	assert_fails(ioctl(control, RNDADDENTROPY, NULL), EFAULT);
	assert_int_equal(write(control, "", 0), 0);
	assert_int_equal(generation(), old + 2);
}

CASE(declaring_a_clone_takes_more_than_the_control_node)
{
	int control = open_control(), read_only = open(FASTRAND_CONTROL_PATH, O_RDONLY);
	uint64_t old = generation();
	uint32_t flags = 0;

	assert_fails(ioctl(read_only, FASTRAND_IOC_CLONED, &flags), EBADF);
	assert_fails(ioctl(control, FASTRAND_IOC_CLONED, &(uint32_t){ 1 }), EINVAL);
	assert_fails(ioctl(control, FASTRAND_IOC_CLONED, NULL), EFAULT);
	assert_return_code(ioctl(control, FASTRAND_IOC_CLONED, &flags), errno);
	assert_return_code(setuid(1000), errno);
	assert_fails(ioctl(control, FASTRAND_IOC_CLONED, &flags), EPERM);
	assert_int_equal(generation(), old + 1);
}

CASE(the_control_node_asks_for_one_feed_an_interval)
{
	struct pollfd control = { open_control(), POLLOUT, 0 };

	assert_int_equal(write(control.fd, "entropy", 7), 7);
	assert_int_equal(poll(&control, 1, 0), 0);
	assert_int_equal(entropy_count(control.fd), 256);
	set_parameter("reseed_interval", "1");
	assert_int_equal(write(control.fd, "unasked", 7), 7);
	/* No timeout, since poll looks once more when one ends. */
	assert_int_equal(poll(&control, 1, -1), 1);
	assert_int_equal(entropy_count(control.fd), 0);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(info_names_the_generator_at_any_size),
		cmocka_unit_test(flags_belong_to_one_open_file),
		cmocka_unit_test(generate_checks_its_request),
		cmocka_unit_test(ordinary_nodes_take_nothing_privileged_even_from_root),
		cmocka_unit_test(an_ordinary_user_reads_but_sees_no_counters_and_no_control_node),
		cmocka_unit_test(counters_count_what_was_returned),
		cmocka_unit_test(the_page_follows_the_generation),
		cmocka_unit_test(the_control_node_takes_the_kernels_ioctls),
		cmocka_unit_test(declaring_a_clone_takes_more_than_the_control_node),
		cmocka_unit_test(the_control_node_asks_for_one_feed_an_interval),
	};

	return RUN_CASES(cases, argc, argv);
}
