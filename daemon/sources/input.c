// SPDX-License-Identifier: MIT
#include "daemon/sources/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>

/* A terminal would otherwise edit the samples as typing, and echo them to the device. */
static int make_raw(int fd)
{
	struct termios settings;

	if (tcgetattr(fd, &settings))
		return 0;
	cfmakeraw(&settings);
	settings.c_cflag |= CLOCAL | CREAD;
	return tcsetattr(fd, TCSANOW, &settings);
}

static ssize_t open_blocking(struct loop_request *request)
{
	struct input *input = request->owner;
	/* O_NONBLOCK, until it is open: do not wait for a FIFO's writer or a modem's carrier. */
	int fd = open(input->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	int result = fd < 0 ? -errno : fd;
	struct stat previous;

	if (fd >= 0 &&
	    (statx(fd, "", AT_EMPTY_PATH, STATX_TYPE | STATX_INO | STATX_BTIME, &input->opened) ||
	     fcntl(fd, F_SETFL, 0) || (S_ISCHR(input->opened.stx_mode) && make_raw(fd)))) {
		result = -errno;
		close(fd);
	}
	input->previous_deleted = input->type && !fstat(input->fd, &previous) && !previous.st_nlink;
	if (input->type)
		close(input->fd);
	return result;
}

static void on_open(void *owner, ssize_t fd)
{
	struct input *input = owner;
	struct ledger_entry *previous = input->ledger;
	int err = fd < 0 ? (int)fd : 0;

	input->fd = (int)fd;
	input->type = err ? 0 : input->opened.stx_mode & S_IFMT;
	input->ledger = NULL;
	if (S_ISREG(input->type) || S_ISBLK(input->type)) {
		input->ledger = ledger_get(&input->opened);
		if (!input->ledger) {
			input_close(input);
			err = -ENOMEM;
		}
	}
	input->replaced |= input->ledger != previous;
	if (previous)
		ledger_put(previous, input->previous_deleted);
	input->done(input->owner, err);
}

int input_open(struct input *input)
{
	input->request.done = on_open;
	input->request.owner = input;
	return loop_call(&input->request, open_blocking);
}

static void settle(struct input *input, ssize_t result)
{
	if (input->ledger)
		ledger_settle(input->ledger, input->request.offset, input->request.len,
			      result > 0 ? result : 0);
}

static void on_read(void *owner, ssize_t result)
{
	struct input *input = owner;

	settle(input, result);
	input->done(input->owner, result);
}

int input_read(struct input *input, void *buffer, size_t len)
{
	struct loop_request *request = &input->request;
	int err;

	request->done = on_read;
	request->fd = input->fd;
	request->buffer = buffer;
	request->len = len;
	request->offset = input->ledger ? ledger_reserve(input->ledger, len) : -1;
	err = loop_read(request);
	if (err)
		settle(input, err);
	return err;
}

void input_close(struct input *input)
{
	if (input->type)
		loop_close(input->fd);
	if (input->ledger)
		ledger_put(input->ledger, false);
	input->type = 0;
	input->ledger = NULL;
}

void input_discard(struct input *input, void *scratch, size_t size)
{
	int queued;

	if (S_ISCHR(input->type))
		input_close(input);
	/* Closing a FIFO would kill its writer. Another reader could empty it under us. */
	if (!S_ISFIFO(input->type) || ioctl(input->fd, FIONREAD, &queued) ||
	    fcntl(input->fd, F_SETFL, O_NONBLOCK))
		return;
	while (queued > 0) {
		ssize_t got = read(input->fd, scratch, MIN(size, (size_t)queued));

		if (got <= 0)
			break;
		queued -= (int)got;
	}
	fcntl(input->fd, F_SETFL, 0);
}
