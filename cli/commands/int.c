// SPDX-License-Identifier: MIT
#include "cli/generator.h"
#include "cli/message.h"
#include "cli/parse.h"

#define INTEGER_TEXT_SIZE sizeof("-18446744073709551615")

struct range {
	struct integer low, high;
};

/* Several times as fast as snprintf(). */
static size_t format_decimal(char *out, bool negative, uint64_t magnitude)
{
	size_t len = negative + 1;

	for (uint64_t rest = magnitude / 10; rest; rest /= 10)
		len++;
	for (size_t i = len; i--; magnitude /= 10)
		out[i] = (char)('0' + magnitude % 10);
	if (negative)
		out[0] = '-';
	return len;
}

static size_t make_integer(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	const struct range *range = context;
	int64_t drawn;

	(void)size;
	if (!range->low.negative)
		return format_decimal(
			out, false, fastrand_rng_range_u64(rng, range->low.bits, range->high.bits));
	drawn = fastrand_rng_range_i64(rng, (int64_t)range->low.bits, (int64_t)range->high.bits);
	return format_decimal(out, drawn < 0, drawn < 0 ? -(uint64_t)drawn : (uint64_t)drawn);
}

static struct integer bound_argument(const char *name, const char *text)
{
	struct integer bound;
	const char *problem = parse_integer(text, &bound);

	if (problem)
		fail_usage("%s '%s' %s", name, text, problem);
	return bound;
}

static void run_int(char *const operands[])
{
	struct integer low = bound_argument("LOW", operands[0]);
	struct integer high = bound_argument("HIGH", operands[1]);

	if (low.negative == high.negative ? low.bits > high.bits : high.negative)
		fail_usage("LOW (%s) is greater than HIGH (%s)", operands[0], operands[1]);
	if (low.negative && !high.negative && high.bits > INT64_MAX)
		fail_usage(
			"the range from %s to %s fits neither signed nor unsigned 64-bit integers",
			operands[0], operands[1]);
	generate_lines(make_integer, INTEGER_TEXT_SIZE, &(struct range){ low, high });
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
		    "  fastrand int 0 18446744073709551615\n",
	.flags = FLAGS(&count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_int,
};
