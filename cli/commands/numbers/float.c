// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/numbers/range.h"
#include "cli/generator.h"
#include "cli/message.h"

#define FLOAT_TEXT_SIZE sizeof("-1.2345678901234567e-308")
#define MAX_DECIMALS 18

struct interval {
	double low, high;
};

static struct flag decimals_flag = { "decimals", 0, "N",
				     "Print N decimals, with each such number\n"
				     "equally likely",
				     NULL };

static size_t make_float(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	const struct interval *interval = context;
	/* Volatile, so that each step is rounded: some CPUs would fuse them, and get other results. */
	volatile double width = interval->high - interval->low, value;

	do {
		value = width * batch_double(rng);
		value += interval->low;
	} while (value >= interval->high);
	return (size_t)snprintf(out, size, "%.17g", value);
}

static double real_argument(const char *name, const char *text)
{
	double value;

	if (!parse_real(text, &value))
		fail_usage("%s '%s' is not a finite decimal number", name, text);
	return value;
}

static void print_with_decimals(const char *low, const char *high)
{
	uint64_t decimals = size_argument("--decimals", decimals_flag.value, 1, MAX_DECIMALS);
	struct range range = range_from(low, high, (unsigned int)decimals);

	if (!integer_is_below(range.low, range.high))
		fail_usage("LOW (%s) must be less than HIGH (%s)", low, high);
	range.high.negative |= !range.high.bits--;
	range_print(&range, requested_count());
}

static void run_float(char *const operands[])
{
	const char *low = operands[0] ? operands[0] : "0", *high = operands[0] ? operands[1] : "1";
	struct interval interval;

	if (!high)
		fail_usage("give both LOW and HIGH, or neither");
	if (decimals_flag.value) {
		print_with_decimals(low, high);
		return;
	}
	interval.low = real_argument("LOW", low);
	interval.high = real_argument("HIGH", high);
	if (interval.low >= interval.high)
		fail_usage("LOW (%s) must be less than HIGH (%s)", low, high);
	if (!isfinite((volatile double){ interval.high - interval.low }))
		fail_usage("the range from %s to %s is too wide for a double", low, high);
	generate_lines(make_float, FLOAT_TEXT_SIZE, &interval);
}

const struct command float_command = {
	.name = "float",
	.operands = " [LOW HIGH]",
	.max_operands = 2,
	.summary = "Print uniform fractions",
	.details = "From LOW, which is included, to HIGH, which is not: by default 0 and 1.\n",
	.examples = "  fastrand float\n"
		    "  fastrand float -2.5 2.5 --decimals 2 -n 10\n",
	.flags = FLAGS(&decimals_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_float,
};
