// SPDX-License-Identifier: MIT
#include "cli/command.h"
#include "cli/message.h"
#include "fastrand.h"

struct tally {
	unsigned int passed, failed, skipped;
};

static void print_result(const char *algorithm, const char *implementation, int result,
			 void *context)
{
	struct tally *tally = context;

	printf("%-10s %-18s ", algorithm, implementation);
	if (!result) {
		tally->passed++;
		puts("ok");
	} else if (result == -ENOTSUP) {
		tally->skipped++;
		puts("skipped: this CPU lacks the instructions");
	} else {
		tally->failed++;
		puts("FAILED");
	}
}

static void run_selftest(char *const operands[])
{
	struct tally tally = { 0 };
	int error = fastrand_selftest(print_result, &tally);

	(void)operands;
	printf("%u passed, %u failed, %u skipped\n", tally.passed, tally.failed, tally.skipped);
	if (error) {
		fflush(stdout);
		fail("a known-answer test failed: this build or this CPU computes a cipher wrongly");
	}
}

const struct command selftest_command = {
	.name = "selftest",
	.operands = "",
	.summary = "Run the library's known-answer tests",
	.details = "Every generator is tested on every implementation that this CPU can run.\n",
	.examples = "  fastrand selftest\n",
	.flags = NO_FLAGS,
	.run = run_selftest,
};
