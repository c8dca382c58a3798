// SPDX-License-Identifier: MIT
/* Huge reads, and what one reader can do to another. */
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "device.h"

#define WINDOW (8 * MIB)

/* A gibibyte of addresses over a few megabytes of shared memory. */
static volatile uint64_t *map_gibibyte(void)
{
	uint8_t *area = mmap(NULL, GIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int memory = memfd_create("window", 0);

	assert_return_code(ftruncate(memory, WINDOW), errno);
	for (size_t at = 0; at < GIB; at += WINDOW)
		assert_ptr_equal(mmap(area + at, WINDOW, PROT_READ | PROT_WRITE,
				      MAP_SHARED | MAP_FIXED | MAP_POPULATE, memory, 0),
				 area + at);
	return (uint64_t *)area;
}

CASE(a_gibibyte_comes_in_one_read)
{
	void *area = (void *)map_gibibyte();

	read_fully(open_node(O_RDONLY), area, GIB);
	assert_filled(area, WINDOW);
}

/* Both run on one CPU, so the parent sees the read under way only if the reader gives way. */
CASE(a_huge_read_shares_its_cpu_and_can_be_killed)
{
	volatile uint64_t *area = map_gibibyte();
	uint64_t before = counter("bytes");
	int fd = open_node(O_RDONLY), status;
	pid_t reader;

	pin_to(0);
	reader = fork();
	if (!reader) {
		/* A page fault would give way by itself. */
		if (madvise((void *)area, GIB, MADV_POPULATE_WRITE)) /* since Linux 5.14 */
			for (size_t at = 0; at < GIB; at += PAGE)
				area[at / sizeof(*area)] = 0;
		_exit(read(fd, (void *)area, GIB) < 0);
	}
	while (!*area && !waitpid(reader, &status, WNOHANG))
		usleep(1000);
	kill(reader, SIGKILL);
	assert_int_equal(waitpid(reader, &status, 0), reader);
	assert_true(WIFSIGNALED(status));
	assert_in_range(counter("bytes") - before, PAGE, GIB - 1);
}

struct stuck_call {
	int fd;
	bool writing;
	uint8_t *area;
	size_t len;
	ssize_t result;
};

static void *make_call(void *argument)
{
	struct stuck_call *call = argument;

	call->result = call->writing ? write(call->fd, call->area, call->len) :
				       read(call->fd, call->area, call->len);
	return NULL;
}

/* Holds a call in a page fault, on this CPU, while everything else is done with the device. */
static void work_beside(size_t len, bool writing)
{
	struct stuck_call call = { open_primed(0), writing, map_zeros(16 * PAGE), len, 0 };
	struct uffdio_range range = { (uintptr_t)call.area, 16 * PAGE };
	struct uffdio_register watch = { range, UFFDIO_REGISTER_MODE_MISSING, 0 };
	struct uffdio_api api = { .api = UFFD_API };
	int faults = (int)syscall(SYS_userfaultfd, 0), control = open_control();
	struct uffd_msg fault;
	pthread_t thread;

	assert_return_code(ioctl(faults, UFFDIO_API, &api), errno);
	assert_return_code(ioctl(faults, UFFDIO_REGISTER, &watch), errno);
	assert_int_equal(pthread_create(&thread, NULL, make_call, &call), 0);
	read_fully(faults, &fault, sizeof(fault));

	read_and_discard(call.fd, 16);
	assert_int_equal(write(control, "feed", 4), 4);
	read_and_discard(call.fd, 100000);
	assert_int_equal(pthread_tryjoin_np(thread, NULL), EBUSY);

	close(faults);
	assert_int_equal(pthread_join(thread, NULL), 0);
	assert_int_equal(call.result, len);
	if (!writing)
		assert_filled(call.area, len);
}

CASE(a_reader_in_a_page_fault_delays_nobody)
{
	work_beside(16, false);
	work_beside(16 * PAGE, false);
}

CASE(a_writer_in_a_page_fault_delays_nobody)
{
	work_beside(PAGE, true);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(a_gibibyte_comes_in_one_read),
		cmocka_unit_test(a_huge_read_shares_its_cpu_and_can_be_killed),
		cmocka_unit_test(a_reader_in_a_page_fault_delays_nobody),
		cmocka_unit_test(a_writer_in_a_page_fault_delays_nobody),
	};

	return RUN_CASES(cases, argc, argv);
}
