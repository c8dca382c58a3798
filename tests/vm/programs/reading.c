// SPDX-License-Identifier: MIT
/* Every way in which programs read /dev/urandom. */
#include <liburing.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/sendfile.h>
#include <sys/time.h>
#include <sys/uio.h>

#include "device.h"

static const size_t sizes[] = { 0, 1, 7, 16, 255, 4095, 4096, 4097, 16384, 16385, 70001, MIB };
#define SIZES (sizeof(sizes) / sizeof(*sizes))

CASE(read_fills_exactly_what_was_asked)
{
	int fd = open_node(O_RDONLY);

	for (size_t n = 0; n < SIZES; n++) {
		size_t size = sizes[n];
		uint8_t *area = map_zeros(size + 32);
		static const uint8_t zeros[19];

		read_fully(fd, area + 13, size);
		assert_filled(area + 13, size);
		assert_memory_equal(area, zeros, 13);
		assert_memory_equal(area + 13 + size, zeros, 19);
	}
}

CASE(readv_fills_every_segment)
{
	struct iovec segments[SIZES];
	size_t count = 0, total = 0;

	for (size_t n = 0; n < SIZES; n++) {
		size_t size = sizes[n];

		segments[count++] = (struct iovec){ map_zeros(size + 1), size };
		total += size;
	}
	assert_int_equal(readv(open_node(O_RDONLY), segments, (int)count), total);
	for (size_t i = 0; i < count; i++)
		assert_filled(segments[i].iov_base, segments[i].iov_len);
}

CASE(offsets_mean_nothing)
{
	int fd = open_node(O_RDONLY), urandom = open("/dev/urandom", O_RDONLY);
	uint8_t first[32], second[32];

	assert_int_equal(pread(fd, first, sizeof(first), 12345), sizeof(first));
	assert_int_equal(pread(fd, second, sizeof(second), 12345), sizeof(second));
	assert_memory_not_equal(first, second, sizeof(first));
	for (int whence = SEEK_SET; whence <= SEEK_END; whence++)
		assert_int_equal(lseek(fd, 100, whence), lseek(urandom, 100, whence));
}

CASE(it_is_always_ready)
{
	struct pollfd wanted = { open_node(O_RDWR), POLLIN | POLLOUT, 0 };
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = epoll_create1(0);

	assert_int_equal(poll(&wanted, 1, 0), 1);
	assert_int_equal(wanted.revents, POLLIN | POLLOUT);
	assert_return_code(epoll_ctl(epoll, EPOLL_CTL_ADD, wanted.fd, &event), errno);
	assert_int_equal(epoll_wait(epoll, &event, 1, 0), 1);
}

CASE(nonblocking_reads_return_in_full)
{
	int fd = open_node(O_RDONLY), nonblocking = open_node(O_RDONLY | O_NONBLOCK);

	for (size_t n = 0; n < SIZES; n++) {
		size_t size = sizes[n];
		struct iovec segment = { map_zeros(size + 1), size };

		assert_int_equal(preadv2(fd, &segment, 1, -1, RWF_NOWAIT), size);
		assert_filled(segment.iov_base, size);
		read_and_discard(nonblocking, size);
	}
}

CASE(splice_works_in_both_directions)
{
	int fd = open_node(O_RDWR), ends[2];
	uint8_t *out = map_zeros(MIB);
	ssize_t moved;

	assert_return_code(pipe(ends), errno);
	assert_int_equal(splice(fd, NULL, ends[1], NULL, 100, 0), 100);
	assert_int_equal(splice(ends[0], NULL, fd, NULL, 100, 0), 100);
	moved = splice(fd, NULL, ends[1], NULL, MIB, 0);
	assert_int_equal(moved, fcntl(ends[1], F_GETPIPE_SZ));
	read_fully(ends[0], out, moved);
	assert_filled(out, moved);
}

CASE(splice_takes_the_room_that_a_pipe_has_left)
{
	int fd = open_node(O_RDONLY), ends[2];
	size_t size = 256 * KIB;
	uint8_t *out = map_zeros(size);

	assert_return_code(pipe(ends), errno);
	assert_int_equal(fcntl(ends[1], F_SETPIPE_SZ, size), size);
	assert_int_equal(splice(fd, NULL, ends[1], NULL, PAGE + 1, 0), PAGE + 1);
	assert_int_equal(splice(fd, NULL, ends[1], NULL, MIB, 0), size - 2 * PAGE);
	assert_fails(splice(fd, NULL, ends[1], NULL, 1, SPLICE_F_NONBLOCK), EAGAIN);
	assert_int_equal(read(ends[0], out, size), size - PAGE + 1);
	assert_filled(out, size - PAGE + 1);
}

CASE(sendfile_fills_a_file)
{
	int fd = open_node(O_RDONLY), file = memfd_create("out", 0);
	size_t len = 200001;
	uint8_t *out = map_zeros(len);

	if (sendfile(memfd_create("trial", 0), open("/dev/urandom", O_RDONLY), NULL, 16) < 0)
		skip_because("this kernel gives /dev/urandom no sendfile either");
	assert_int_equal(sendfile(file, fd, NULL, len), len);
	assert_int_equal(pread(file, out, len, 0), len);
	assert_filled(out, len);
}

CASE(io_uring_reads_plain_fixed_and_from_a_worker)
{
	struct iovec buffer = { map_zeros(48 * KIB), 48 * KIB };
	int fd = open_node(O_RDONLY);
	struct io_uring ring;
	int err = io_uring_queue_init(4, &ring, 0);

	if (err == -EPERM || err == -ENOSYS)
		skip_because("io_uring is switched off");
	assert_int_equal(err, 0);
	/* Before Linux 5.16 an ordinary user may lock 64 KiB, the ring included. */
	assert_int_equal(io_uring_register_buffers(&ring, &buffer, 1), 0);
	for (int variant = 0; variant < 6; variant++) {
		struct io_uring_sqe *request = io_uring_get_sqe(&ring);
		unsigned int len = variant < 3 ? 16 : (unsigned int)buffer.iov_len;
		struct io_uring_cqe *completion;

		memset(buffer.iov_base, 0, len);
		if (variant % 3 == 1)
			io_uring_prep_read_fixed(request, fd, buffer.iov_base, len, 0, 0);
		else
			io_uring_prep_read(request, fd, buffer.iov_base, len, 0);
		io_uring_sqe_set_flags(request, variant % 3 == 2 ? IOSQE_ASYNC : 0);
		assert_int_equal(io_uring_submit(&ring), 1);
		assert_int_equal(io_uring_wait_cqe(&ring, &completion), 0);
		assert_int_equal(completion->res, len);
		io_uring_cqe_seen(&ring, completion);
		assert_filled(buffer.iov_base, len);
	}
}

CASE(a_bad_page_ends_the_read_there)
{
	uint8_t *area = map_zeros(12 * PAGE), *bad = area + 6 * PAGE;
	struct iovec segments[] = { { area, 100 }, { bad, 100 } };
	int fd = open_primed(0);

	assert_return_code(mprotect(bad, PAGE, PROT_READ), errno);
	assert_fails(read(fd, bad, 16), EFAULT);
	assert_fails(read(fd, bad, 5 * PAGE), EFAULT);
	assert_int_equal(read(fd, area, 12 * PAGE), 6 * PAGE);
	assert_filled(area, 6 * PAGE);
	assert_int_equal(read(fd, bad - 8, 16), 8);
	assert_int_equal(readv(fd, segments, 2), 100);
}

static volatile sig_atomic_t signals;

static void count_signal(int number __attribute__((unused)))
{
	signals++;
}

CASE(signals_cut_only_reads_of_over_a_page)
{
	struct itimerval often = { { 0, 500 }, { 0, 500 } }, never = { 0 };
	struct sigaction action = { .sa_handler = count_signal };
	uint8_t *out = map_zeros(64 * MIB);
	int fd = open_node(O_RDONLY);
	ssize_t len;

	assert_return_code(sigaction(SIGALRM, &action, NULL), errno);
	assert_return_code(setitimer(ITIMER_REAL, &often, NULL), errno);
	/* Most of the shorter reads span the end of the buffer, and so come in two pieces. */
	while (signals < 300) {
		read_fully(fd, out, PAGE - 1);
		read_fully(fd, out, PAGE);
	}
	len = read(fd, out, 64 * MIB);
	setitimer(ITIMER_REAL, &never, NULL);
	assert_in_range(len, PAGE, 64 * MIB - 1);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(read_fills_exactly_what_was_asked),
		cmocka_unit_test(readv_fills_every_segment),
		cmocka_unit_test(offsets_mean_nothing),
		cmocka_unit_test(it_is_always_ready),
		cmocka_unit_test(nonblocking_reads_return_in_full),
		cmocka_unit_test(splice_works_in_both_directions),
		cmocka_unit_test(splice_takes_the_room_that_a_pipe_has_left),
		cmocka_unit_test(sendfile_fills_a_file),
		cmocka_unit_test(io_uring_reads_plain_fixed_and_from_a_worker),
		cmocka_unit_test(a_bad_page_ends_the_read_there),
		cmocka_unit_test(signals_cut_only_reads_of_over_a_page),
	};

	return RUN_CASES(cases, argc, argv);
}
