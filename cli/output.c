// SPDX-License-Identifier: MIT
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/descriptor.h"
#include "cli/message.h"
#include "cli/replace.h"

#define PENDING_SIZE ((size_t)64 << 10)
#define PIPE_SIZE (1 << 20) /* the most that Linux allows an ordinary user by default */
/* Enough for any key. More is bulk data, for which a disk may not have room twice. */
#define MAX_REPLACING_BINARY (1 << 20)

struct flag output_flag = { "output", 'o', "FILE", "Write to FILE; a new one gets mode 0600",
			    NULL };
struct flag quiet_flag = { "quiet", 'q', NULL, "Show no progress", NULL };
struct flag zero_flag = { "zero-terminated", 'z', NULL, "Lines end in NUL, not in LF", NULL };

static int fd = STDOUT_FILENO;
static const char *path; /* NULL for standard output */
static bool replacing, pipe_widened;
static struct buffer pending;

static void refuse_block_device(const struct stat *file)
{
	if (S_ISBLK(file->st_mode))
		fail("'%s' is a block device; to overwrite a disk, use 'fastrand fill'", path);
}

static bool is_open_as(int number, const struct stat *file)
{
	struct stat opened;

	return !fstat(number, &opened) && same_file(file, &opened);
}

/*
 * Returns -1 unless the path stands for a descriptor, as /dev/stdout and /dev/fd/3 do. Such a file
 * is in use, perhaps as a log: it is neither emptied nor replaced, and its offset is shared.
 */
static int share_descriptor(const struct stat *file)
{
	int number = descriptor_named_by(path), shared;
	struct stat link;

	if (number < 0 && !lstat(path, &link) && S_ISLNK(link.st_mode) &&
	    is_open_as(STDOUT_FILENO, file))
		number = STDOUT_FILENO;
	if (number < 0)
		return -1;
	if (!is_open_as(number, file)) /* another process's */
		shared = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
	else if ((fcntl(number, F_GETFL) & (O_WRONLY | O_RDWR)))
		shared = fcntl(number, F_DUPFD_CLOEXEC, 0);
	else
		fail("'%s' is descriptor %d, which is not open for writing", path, number);
	if (shared < 0)
		fail("cannot open '%s' for writing: %s", path, strerror(errno));
	return shared;
}

/* A setting in /proc or /sys passes for a regular file, but takes only a plain write. */
static bool is_stored(const struct stat *file)
{
	struct statfs system;

	return S_ISREG(file->st_mode) &&
	       (fstatfs(fd, &system) ||
		(system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC));
}

static void open_file(bool replace)
{
	int flags = O_WRONLY | O_NOCTTY | O_CLOEXEC;
	struct stat file;

	/* Before opening too: that needs no permission, and makes udev probe no disk. */
	if (!stat(path, &file)) {
		refuse_block_device(&file);
		fd = share_descriptor(&file);
		if (fd >= 0)
			return;
	}
	/* A file to be replaced is opened as well, so that the kernel checks the right to write. */
	fd = open(path, replace ? flags : flags | O_CREAT | O_TRUNC, 0600);
	if (fd < 0 && errno == ENOENT && replace) {
		fd = replace_begin(path, -1);
		replacing = true;
		return;
	}
	if (fd < 0 || fstat(fd, &file))
		fail("cannot open '%s' for writing: %s", path, strerror(errno));
	refuse_block_device(&file);
	if (replace && is_stored(&file)) {
		fd = replace_begin(path, fd);
		replacing = true;
	}
}

const char *output_path(void)
{
	return output_flag.value && strcmp(output_flag.value, "-") != 0 ? output_flag.value : NULL;
}

void output_open(enum output_kind kind, double total, enum progress_unit unit)
{
	if (output_flag.value && !output_flag.value[0])
		fail_usage("--output is given an empty file name");
	path = output_path();
	if (path)
		open_file(kind == OUTPUT_TEXT ||
			  (kind == OUTPUT_BINARY && total && total <= MAX_REPLACING_BINARY));
	if (isatty(fd)) {
		if (kind == OUTPUT_BINARY)
			fail_usage(
				"raw bytes are not written to a terminal; redirect them, or ask for text (bytes --hex, bits --text)");
	} else if (!quiet_flag.value) {
		progress_start(total, unit);
	}
	buffer_reserve(&pending, PENDING_SIZE);
}

void output_open_lines(uint64_t count)
{
	if (count == UINT64_MAX)
		output_open(OUTPUT_ENDLESS_TEXT, 0, PROGRESS_ITEMS);
	else
		output_open(OUTPUT_TEXT, (double)count, PROGRESS_ITEMS);
}

void output_fail(int error)
{
	if (error == -EPIPE) {
		progress_erase();
		exit(EXIT_SUCCESS);
	}
	if (path)
		fail("cannot write to '%s': %s", path, strerror(-error));
	fail("cannot write to standard output: %s", strerror(-error));
}

/* A wide pipe lets both ends work at once, which triples the rate. */
static void widen_pipe(void)
{
	int size = fcntl(fd, F_GETPIPE_SZ);

	pipe_widened = true;
	if (size > 0 && size < PIPE_SIZE)
		fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

bool output_is_pipe(void)
{
	/* On a pipe's other end, vmsplice() would read, and report success. */
	return fcntl(fd, F_GETPIPE_SZ) > 0 && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

static int write_all(const char *next, size_t len)
{
	if (len >= PENDING_SIZE / 2 && !pipe_widened)
		widen_pipe();
	while (len) {
		ssize_t written = write(fd, next, len);

		if (written > 0) {
			next += written;
			len -= (size_t)written;
		} else if (!written) {
			return -ENOSPC;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			return -errno;
		}
	}
	return 0;
}

/* On a block device the kernel would let two threads write at the same offset. */
int output_write_direct(const void *data, size_t len)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	int error;

	pthread_mutex_lock(&lock);
	error = write_all(data, len);
	pthread_mutex_unlock(&lock);
	return error;
}

int output_give(const void *data, size_t len)
{
	struct iovec rest = { (void *)data, len };
	ssize_t given;

	if (!pipe_widened)
		widen_pipe();
	while (rest.iov_len && (given = vmsplice(fd, &rest, 1, 0)) > 0) {
		rest.iov_base = (char *)rest.iov_base + given;
		rest.iov_len -= (size_t)given;
	}
	/* write() succeeds where a sandbox refuses vmsplice(), and else meets the same error. */
	return write_all(rest.iov_base, rest.iov_len);
}

static void write_or_fail(const void *data, size_t len)
{
	int error = write_all(data, len);

	if (error)
		output_fail(error);
}

void output_flush(void)
{
	write_or_fail(pending.data, pending.len);
	buffer_clear(&pending);
}

void output_write(const void *data, size_t len)
{
	if (len > PENDING_SIZE - pending.len) {
		output_flush();
		if (len > PENDING_SIZE) {
			write_or_fail(data, len);
			return;
		}
	}
	memcpy(pending.data + pending.len, data, len);
	pending.len += len;
}

void output_close(void)
{
	if (!pending.data)
		return;
	output_flush();
	/* Network file systems report a full disk as late as this. */
	if ((replacing && fsync(fd)) || close(fd))
		output_fail(-errno);
	if (replacing)
		replace_commit();
	progress_finish();
}
