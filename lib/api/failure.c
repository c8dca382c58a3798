// SPDX-License-Identifier: MIT
#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PREFIX "libfastrand: "

const char *fastrand_strerror(int err)
{
	switch (err < 0 ? err : -err) {
	case 0:
		return "no error";
	case -ENOSYS:
		return "no entropy: the getrandom system call is missing";
	case -EPERM:
		return "no entropy: the getrandom system call was refused";
	case -EIO:
		return "no entropy: the instance's callback failed";
	case -ETIME:
		return "cannot read the clock: clock_gettime failed";
	case -EBADMSG:
		return "a cipher failed its self-test: 'fastrand selftest' names it";
	case -EBUSY:
		return "a seeded instance is already in use: by another thread, or by a call that a "
		       "signal interrupted";
	case -EINVAL:
		return "bad argument: it is NULL or out of range, or does not suit the generator";
	case -ERANGE:
		return "the result would not fit";
	case -EILSEQ:
		return "the text is not UTF-8";
	case -E2BIG:
		return "an option needs a later release of the library";
	case -ENOTSUP:
		return "not supported on this machine";
	case -ENOMEM:
		return "out of memory";
	default:
		return "unknown error";
	}
}

void fr_abort_for(int err)
{
	const char *text =
		err == -EINVAL ? "bad argument: the output is NULL" : fastrand_strerror(err);
	char line[128] = PREFIX;
	size_t len = fr_min(strlen(text), sizeof(line) - sizeof(PREFIX));

	/* NOLINTNEXTLINE(bugprone-not-null-terminated-result): it is written by length */
	memcpy(line + strlen(PREFIX), text, len);
	len += strlen(PREFIX);
	line[len++] = '\n';
	/* libc's write is a cancellation point. */
	syscall(SYS_write, STDERR_FILENO, line, len);
	abort();
}

FR_NOINLINE FR_HOT void fr_draw_slowly(struct fastrand_rng *rng, void *out, size_t len)
{
	int err = fr_fill_slowly(rng, out, len);

	if (err)
		fr_abort_for(err);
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
