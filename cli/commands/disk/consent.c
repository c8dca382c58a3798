// SPDX-License-Identifier: MIT
#include "cli/commands/disk/consent.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/commands/disk/device.h"
#include "cli/message.h"

#define PROOF_SIZE 16 /* so many bytes never match by chance */

static bool read_yes(void)
{
	char answer[8];

	fputs("Type yes to go on: ", stderr);
	fflush(stderr);
	return fgets(answer, sizeof(answer), stdin) && !strcasecmp(answer, "yes\n");
}

void require_consent(const struct job *job, bool agreed)
{
	const struct target *target = &job->target;
	uint64_t end = job->end < target->size ? job->end : target->size;

	if (job->start >= end || (agreed && !target->is_disk))
		return;
	/* A pipe may hold anything, and whoever feeds it has not seen the question. */
	if (!agreed && !isatty(STDIN_FILENO))
		fail_usage("to overwrite '%s', give --yes or run this on a terminal; it is %s",
			   target->path, describe_target(target).text);
	warning("'%s' is %s", target->path, describe_target(target).text);
	if (end - job->start == target->size)
		warning("ALL that it holds will be overwritten");
	else
		warning("%s of it will be overwritten: bytes %" PRIu64 " to %" PRIu64,
			bytes_phrase((double)(end - job->start)).text, job->start, end - 1);
	if (!agreed && !read_yes())
		fail("not confirmed; nothing was written");
}

static bool holds_some_stream(struct job *job, uint64_t start, uint64_t end)
{
	static struct buffer memory;
	struct chunk chunk = { .start = start, .end = end };
	struct stream *stream = &job->to_write[0];
	uint8_t *expected;

	buffer_clear(&memory);
	chunk.data = buffer_extend(&memory, 2 * CHUNK_SIZE);
	expected = chunk.data + CHUNK_SIZE;
	if (chunk_read(&chunk, &job->target) || stream_seek(stream, start))
		return false;
	stream_read(stream, expected, (size_t)(end - start));
	for (size_t at = 0; at + PROOF_SIZE <= end - start; at += PROOF_SIZE) {
		if (!memcmp(chunk_bytes(&chunk, start) + at, expected + at, PROOF_SIZE))
			return true;
	}
	return false;
}

/* A bad drive may have lost either end of what was written, so one of the two is enough. */
void require_earlier_fill(struct job *job, uint64_t began)
{
	uint64_t first_end = next_boundary(began, CHUNK_SIZE, job->start);
	uint64_t last_start = (job->start - 1) - (job->start - 1) % CHUNK_SIZE;

	if (job->target.size >= job->start &&
	    (holds_some_stream(job, began, first_end) ||
	     (last_start >= first_end && holds_some_stream(job, last_start, job->start))))
		return;
	fail("'%s' does not hold the fill that is to be resumed: it is another disk or file, or the seed differs; nothing was written",
	     job->target.path);
}
