// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "cli/commands/numbers/range.h"
#include "cli/generator.h"
#include "cli/message.h"

static struct flag distinct_flag = { "distinct", 0, NULL, "Give no integer twice", NULL };

static void run_int(char *const operands[])
{
	struct range range = range_from(operands[0], operands[1], 0);
	uint64_t count = requested_count(), last = range.high.bits - range.low.bits;

	if (!distinct_flag.value)
		range_print(&range, count);
	else if (count && count - 1 > last)
		fail_usage("%" PRIu64
			   " distinct integers are asked for, but the range has only %" PRIu64,
			   count, last + 1);
	else
		range_print_distinct(&range, count);
}

const struct command int_command = {
	.name = "int",
	.operands = " LOW HIGH",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "Print unbiased integers from a range",
	.details =
		"Both ends are included. They are decimal, and may span the whole signed or the\n"
		"whole unsigned 64-bit range.\n",
	.examples = "  fastrand int 1 6\n"
		    "  fastrand int -40 40 -n 10\n"
		    "  fastrand int 1 49 -n 6 --distinct\n"
		    "  fastrand int 0 18446744073709551615\n",
	.flags = FLAGS(&distinct_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_int,
};
