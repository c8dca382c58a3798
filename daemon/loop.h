/* SPDX-License-Identifier: MIT */
/* The event loop. Whatever may block is a request, so that the main thread never does. */
#ifndef DAEMON_LOOP_H
#define DAEMON_LOOP_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Must stay in place from its start until @done, which loop_wait() calls. */
struct loop_request {
	void (*done)(void *owner, ssize_t result);
	void *owner;

	/* For loop_read(). An @offset of -1 reads a stream. */
	int fd;
	void *buffer;
	size_t len;
	off_t offset;

	/* The loop's own. */
	bool pending;
	ssize_t (*work)(struct loop_request *request);
	ssize_t result;
	pthread_t thread;
	atomic_bool finished;
	struct loop_request *next;
};

/* Call before starting any thread. Functions that return int return 0 or a negative errno. */
int loop_init(void);
/* Logs what loop_init() had to do without. Apart from it, since the log needs a thread. */
void loop_log_limits(void);
/* "io_uring" or "threads". */
const char *loop_backend(void);

int loop_read(struct loop_request *request);
/* Runs @work on a thread of its own. */
int loop_call(struct loop_request *request, ssize_t (*work)(struct loop_request *request));
/* Asks a request to end with -ECANCELED or -EINTR. It may not: ask again later. */
void loop_cancel(struct loop_request *request);
/* close(), which can block on a terminal or a network file system, without the wait. */
void loop_close(int fd);

/* Waits for completions, loop_wake() or the deadline, and calls the @done functions. */
int loop_wait(uint64_t deadline_ms);
/* Safe in a signal handler and on any thread. */
void loop_wake(void);

#endif
