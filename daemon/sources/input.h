/* SPDX-License-Identifier: MIT */
/* Reading a file, FIFO or device without blocking the loop. */
#ifndef DAEMON_INPUT_H
#define DAEMON_INPUT_H

#include "daemon/sources/ledger.h"
#include "daemon/loop.h"

struct input {
	/* Set by the owner. @done gets what read() would return, or a negative errno. */
	const char *path;
	void (*done)(void *owner, ssize_t result);
	void *owner;

	/* Set when the path has come to name another regular file. The owner clears it. */
	bool replaced;

	int fd;
	mode_t type; /* S_IFMT bits; 0 while closed */
	struct ledger_entry *ledger; /* for what could be rewound */
	struct loop_request request;

	/* What the thread that opens the file found. */
	struct statx opened;
	bool previous_deleted;
};

/*
 * These return 0, and @done is called later, or else a negative errno.
 *
 * input_open() opens the path anew, and reports 0. What was open before stays open until then, so
 * that a FIFO keeps its contents and its writer.
 */
int input_open(struct input *input);
int input_read(struct input *input, void *buffer, size_t len);

/* These not while a request is pending. */
void input_close(struct input *input);
/* Drops what a FIFO or device has queued. Some of it may be left in @scratch. */
void input_discard(struct input *input, void *scratch, size_t size);

#endif
