// SPDX-License-Identifier: MIT
#include "cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cli/descriptor.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/text.h"

static struct input *claimed;

static bool look_up(const struct input *input, struct stat *file)
{
	return !(input->path ? stat(input->path, file) : fstat(STDIN_FILENO, file));
}

/* Each opening of a regular file has its own offset, so two of them take nothing from each other. */
static bool share_a_stream(const struct input *a, const struct input *b)
{
	struct stat first, second;

	if (!a->path && !b->path)
		return true;
	return look_up(a, &first) && look_up(b, &second) && same_file(&first, &second) &&
	       S_ISFIFO(first.st_mode);
}

void input_claim(struct input *input, const char *path)
{
	input->path = path && strcmp(path, "-") != 0 ? path : NULL;
	input->name = input->path ? input->path : "standard input";
	for (const struct input *other = claimed; other; other = other->earlier) {
		if (share_a_stream(input, other))
			fail_usage("'%s' cannot be both %s and %s", input->name, input->role,
				   other->role);
	}
	input->earlier = claimed;
	claimed = input;
}

void input_protect(const struct input *input)
{
	struct stat file, output;

	if (output_path() && !stat(output_path(), &output) && S_ISREG(output.st_mode) &&
	    look_up(input, &file) && same_file(&file, &output))
		fail_usage("the output '%s' would overwrite %s", output_path(), input->role);
}

static _Noreturn void fail_to_read(const struct input *input)
{
	fail("cannot read %s '%s': %s", input->role, input->name, strerror(errno));
}

void input_open(struct input *input)
{
	input->fd = input->path ? open(input->path, O_RDONLY | O_NOCTTY | O_CLOEXEC) : STDIN_FILENO;
	if (input->fd < 0)
		fail_to_read(input);
}

size_t input_read(const struct input *input, void *out, size_t size)
{
	ssize_t got;

	while ((got = read(input->fd, out, size)) < 0) {
		if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = input->fd, .events = POLLIN }, 1, -1);
		else if (errno != EINTR)
			fail_to_read(input);
	}
	return (size_t)got;
}

void input_load(struct input *input, struct buffer *buffer, size_t max_mib)
{
	size_t limit = max_mib ? max_mib << 20 : SIZE_MAX, got;
	struct stat file;

	input_open(input);
	if (!fstat(input->fd, &file) && S_ISREG(file.st_mode) && (uint64_t)file.st_size < limit)
		buffer_reserve(buffer, (size_t)file.st_size);
	do {
		buffer_reserve(buffer, 1);
		got = input_read(input, buffer->data + buffer->len, buffer->capacity - buffer->len);
		buffer->len += got;
		if (buffer->len > limit)
			fail("%s '%s' holds more than %zu MiB", input->role, input->name, max_mib);
	} while (got);
	input_close(input);
}

void input_refuse_wide_text(const struct input *input, const uint8_t *start, size_t len)
{
	const char *encoding = text_wide_encoding(start, len);

	if (encoding)
		fail("'%s' is %s text, which cannot be split at LF bytes; convert it with: iconv -f %s -t UTF-8",
		     input->name, encoding, encoding);
}

void input_close(const struct input *input)
{
	if (input->path)
		close(input->fd);
}
