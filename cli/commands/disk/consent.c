// SPDX-License-Identifier: MIT
#include "cli/commands/disk/consent.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"

static void require_yes(void)
{
	char answer[8];

	fputs("Type yes to go on: ", stderr);
	fflush(stderr);
	if (!fgets(answer, sizeof(answer), stdin) || strcasecmp(answer, "yes\n") != 0)
		fail("not confirmed; nothing was written");
}

/* Nothing is lost by it, but the mount point of a card that is not mounted is on the system's disk. */
static void confirm_filling_volume(const struct target *target)
{
	struct volume volume = target_volume(target);

	warning("'%s' is on a volume of %s, and ALL of its %s of free space will be filled",
		target->path, bytes_phrase((double)volume.size).text,
		bytes_phrase((double)volume.free).text);
	require_yes();
}

void require_consent(const struct job *job, bool agreed)
{
	const struct target *target = &job->target;
	uint64_t end = job->end < target->size ? job->end : target->size;

	if (job->start >= end && job->end == UNTIL_FULL && !agreed && isatty(STDIN_FILENO))
		confirm_filling_volume(target);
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
	if (!agreed)
		require_yes();
}
