// SPDX-License-Identifier: MIT
/*
 * Reads go through io_uring. Opening files does not, so that the ring need not be allowed to, and
 * takes a short-lived thread. Where io_uring is forbidden, reads take that way too: poll() would
 * not do, since a hwrng device or a regular file claims to be ready and then blocks.
 */
#include "daemon/loop.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/ring.h"
#include "daemon/thread.h"

#define RING_ENTRIES 64
#define SHORTAGE_PAUSE_MS 10

static struct io_uring ring;
static bool have_ring;
static int ring_error, forbid_error;
static struct loop_request *on_threads;
static eventfd_t wake_count;
static struct loop_request wake_request = {
	.buffer = &wake_count,
	.len = sizeof(wake_count),
	.offset = -1,
};

static void on_interrupt(int signal)
{
	(void)signal;
}

int loop_init(void)
{
	wake_request.fd = eventfd(0, EFD_CLOEXEC);
	if (wake_request.fd < 0)
		return -errno;
	sigaction(THREAD_INTERRUPT, &(struct sigaction){ .sa_handler = on_interrupt }, NULL);

	ring_error = ring_open_restricted(&ring, RING_ENTRIES);
	have_ring = !ring_error;
	forbid_error = ring_forbid_others();
	return 0;
}

void loop_log_limits(void)
{
	if (ring_error)
		log_info("io_uring is not available (%s); reading with threads",
			 strerror(-ring_error));
	if (forbid_error)
		log_warning("cannot forbid further io_uring instances: %s",
			    strerror(-forbid_error));
}

const char *loop_backend(void)
{
	return have_ring ? "io_uring" : "threads";
}

void loop_wake(void)
{
	int saved = errno;

	eventfd_write(wake_request.fd, 1);
	errno = saved;
}

static void complete(struct loop_request *request, ssize_t result)
{
	request->pending = false;
	if (request->done)
		request->done(request->owner, result);
}

static void *run_request(void *argument)
{
	struct loop_request *request = argument;

	request->result = request->work(request);
	request->finished = true;
	loop_wake();
	return NULL;
}

int loop_call(struct loop_request *request, ssize_t (*work)(struct loop_request *request))
{
	int err;

	request->work = work;
	request->finished = false;
	err = thread_start(&request->thread, run_request, request);
	if (err)
		return err;
	request->pending = true;
	request->next = on_threads;
	on_threads = request;
	return 0;
}

static void reap_threads(void)
{
	struct loop_request **link = &on_threads, *finished = NULL, *request;

	/* Unlink first: a completion may start the request again, or free it. */
	while ((request = *link)) {
		if (!request->finished) {
			link = &request->next;
			continue;
		}
		*link = request->next;
		request->next = finished;
		finished = request;
	}
	while ((request = finished)) {
		finished = request->next;
		pthread_join(request->thread, NULL);
		complete(request, request->result);
	}
}

static struct io_uring_sqe *next_entry(void)
{
	if (!io_uring_sq_space_left(&ring))
		io_uring_submit(&ring);
	return io_uring_get_sqe(&ring);
}

static int queue_read(struct loop_request *request, unsigned int flags)
{
	struct io_uring_sqe *entry = next_entry();

	if (!entry)
		return -EBUSY;
	io_uring_prep_read(entry, request->fd, request->buffer, request->len, request->offset);
	io_uring_sqe_set_flags(entry, flags);
	io_uring_sqe_set_data(entry, request);
	request->work = NULL;
	request->pending = true;
	return 0;
}

static ssize_t read_blocking(struct loop_request *request)
{
	ssize_t got = request->offset < 0 ?
			      read(request->fd, request->buffer, request->len) :
			      pread(request->fd, request->buffer, request->len, request->offset);

	return got < 0 ? -errno : got;
}

int loop_read(struct loop_request *request)
{
	/* Without IOSQE_ASYNC the first try runs on this thread, and a driver may sleep in it. */
	return have_ring ? queue_read(request, IOSQE_ASYNC) : loop_call(request, read_blocking);
}

void loop_cancel(struct loop_request *request)
{
	struct io_uring_sqe *entry;

	if (request->work) {
		pthread_kill(request->thread, THREAD_INTERRUPT);
		return;
	}
	entry = next_entry();
	if (entry) {
		io_uring_prep_cancel(entry, request, 0);
		io_uring_sqe_set_data(entry, NULL);
	}
}

static void *run_close(void *fd)
{
	close((int)(intptr_t)fd);
	return NULL;
}

void loop_close(int fd)
{
	pthread_t thread;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr): never dereferenced */
	if (thread_start(&thread, run_close, (void *)(intptr_t)fd))
		close(fd);
	else
		pthread_detach(thread);
}

static int wait_on_ring(uint64_t timeout_ms)
{
	struct __kernel_timespec timeout = {
		.tv_sec = (long long)timeout_ms / 1000,
		.tv_nsec = (long long)timeout_ms % 1000 * 1000000,
	};
	struct io_uring_cqe *completion;
	int err = wake_request.pending ? 0 : queue_read(&wake_request, 0);

	/* Submitted apart, since liburing's combined call may return without submitting. */
	if (!err)
		err = io_uring_submit(&ring);
	if (err >= 0)
		err = io_uring_wait_cqe_timeout(&ring, &completion, &timeout);
	/* The kernel is short of memory, and asking again at once would spin. */
	if (err == -EAGAIN || err == -EBUSY || err == -ENOMEM)
		poll(NULL, 0, SHORTAGE_PAUSE_MS);
	else if (err < 0 && err != -ETIME && err != -EINTR)
		return err;

	while (io_uring_peek_cqe(&ring, &completion) == 0) {
		struct loop_request *request = io_uring_cqe_get_data(completion);
		int result = completion->res;

		io_uring_cqe_seen(&ring, completion);
		if (request)
			complete(request, result);
	}
	return 0;
}

static int wait_without_ring(uint64_t timeout_ms)
{
	struct pollfd wake = { .fd = wake_request.fd, .events = POLLIN };
	int ready = poll(&wake, 1, (int)timeout_ms);

	if (ready > 0)
		eventfd_read(wake.fd, &wake_count);
	return ready < 0 && errno != EINTR ? -errno : 0;
}

int loop_wait(uint64_t deadline_ms)
{
	uint64_t timeout_ms = ms_until(deadline_ms);
	int err = have_ring ? wait_on_ring(timeout_ms) : wait_without_ring(timeout_ms);

	reap_threads();
	return err;
}
