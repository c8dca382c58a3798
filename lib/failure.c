// SPDX-License-Identifier: MIT
#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define LINE(text) "libfastrand: " text "\n"

static const char *line_for(int err)
{
	switch (err) {
	case -ENOSYS:
		return LINE("no entropy: the getrandom system call is missing");
	case -EPERM:
		return LINE("no entropy: the getrandom system call was refused");
	case -EIO:
		return LINE("no entropy: the instance's callback failed");
	case -ETIME:
		return LINE("cannot read the clock: clock_gettime failed");
	case -EBADMSG:
		return LINE("a cipher failed its self-test: 'fastrand selftest' names it");
	case -EBUSY:
		return LINE("a seeded instance is already in use: by another thread, or by a call "
			    "that a signal interrupted");
	case -EINVAL:
		return LINE("bad argument: the output is NULL");
	default:
		return LINE("internal error: the generator refused a request");
	}
}

void fr_abort_for(int err)
{
	const char *text = line_for(err);
	struct iovec line = { (void *)text, strlen(text) };

	/* Not write, which seccomp filters made for this library need not allow. */
	syscall(SYS_writev, STDERR_FILENO, &line, 1);
	abort();
}

int fr_refuse(int err, char *error, size_t error_size, const char *format, ...)
{
	va_list arguments;

	if (!error || !error_size)
		return err;
	va_start(arguments, format);
	vsnprintf(error, error_size, format, arguments);
	va_end(arguments);
	/* It may quote the caller's text, and must stay one line. */
	for (; *error; error++)
		if ((u8)*error < ' ' || *error == 0x7f)
			*error = '?';
	return err;
}
