// SPDX-License-Identifier: MIT
/* The input is read whole, an index of its lines is shuffled, and they are copied out in order. */
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/lines/lines.h"
#include "cli/commands/numbers/range.h"
#include "cli/generator.h"
#include "cli/message.h"

/* An index entry is a line's offset above its length. Long lines are measured again instead. */
#define LENGTH_BITS 16
#define LONG_LINE ((1U << LENGTH_BITS) - 1)
#define PREFETCH_DISTANCE 16

static struct flag head_flag = { "count", 'n', "COUNT", "Print only the first COUNT of the lines",
				 NULL };
static struct flag range_flag = { "input-range", 'i', "LO-HI",
				  "The lines are the integers from LO to HI", NULL };
static struct flag echo_flag = { "echo", 'e', NULL, "The lines are the operands", NULL };
static struct flag repeat_flag = { "repeat", 'r', NULL,
				   "Let lines repeat; without -n there is no end", NULL };
static struct buffer input, line_index;

/* With its ending. */
static size_t measure_line(size_t offset)
{
	const uint8_t *line = input.data + offset;
	const uint8_t *end = memchr(line, zero_flag.value ? '\0' : '\n', input.len - offset);

	return (size_t)(end - line) + 1;
}

static size_t index_lines(size_t offset)
{
	while (offset < input.len) {
		uint64_t *entry = buffer_extend(&line_index, sizeof(*entry));
		size_t len = measure_line(offset);

		*entry = (uint64_t)offset << LENGTH_BITS | (len < LONG_LINE ? len : LONG_LINE);
		offset += len;
	}
	return line_index.len / sizeof(uint64_t);
}

static void write_lines(const uint64_t *entries, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		size_t offset = (size_t)(entries[i] >> LENGTH_BITS), len = entries[i] & LONG_LINE;

		if (count - i > PREFETCH_DISTANCE)
			__builtin_prefetch(input.data +
					   (entries[i + PREFETCH_DISTANCE] >> LENGTH_BITS));
		output_write(input.data + offset, len == LONG_LINE ? measure_line(offset) : len);
		progress_add(1);
	}
}

static uint64_t requested_head(void)
{
	return head_flag.value ? size_argument("count", head_flag.value, 0, UINT64_MAX) :
				 UINT64_MAX;
}

static void shuffle_range(uint64_t wanted)
{
	char *low = range_flag.value, *high = *low ? strchr(low + 1, '-') : NULL;
	struct integer first, last;
	struct range range;

	if (!high)
		fail_usage("the range '%s' is not of the form LO-HI, as 1-100 is", low);
	*high++ = '\0';
	/* As in shuf, 1-0 is empty: a script may write 1-$count. */
	if (!parse_integer(low, &first) && !parse_integer(high, &last) &&
	    integer_is_below(last, first) && last.bits + 1 == first.bits) {
		if (repeat_flag.value && wanted)
			fail("there are no lines to repeat");
		high = low;
		wanted = 0;
	}
	range = range_from(low, high, 0);
	if (repeat_flag.value)
		range_print(&range, wanted);
	else if (wanted > range.high.bits - range.low.bits)
		range_print_distinct(&range, range.high.bits - range.low.bits + 1);
	else
		range_print_distinct(&range, wanted);
}

/* An operand is one line even if it holds a line ending, so it is never measured by searching. */
static void write_operand(const char *operand)
{
	output_write(operand, strlen(operand));
	output_write(&(char){ line_ending() }, 1);
}

static void write_entries(const uint64_t *entries, size_t count, char *const operands[])
{
	if (!echo_flag.value)
		write_lines(entries, count);
	for (size_t i = 0; echo_flag.value && i < count; i++)
		write_operand(operands[entries[i]]);
}

static void shuffle_lines(char *const operands[], uint64_t wanted)
{
	static struct input file = { .role = "the lines" };
	size_t start = 0, count = 0;
	struct fastrand_rng *rng;
	uint64_t *entries;

	if (!echo_flag.value)
		input_claim(&file, operands[0]);
	rng = generator_open();
	if (echo_flag.value) {
		for (; operands[count]; count++)
			*(uint64_t *)buffer_extend(&line_index, sizeof(uint64_t)) = count;
	} else {
		start = lines_load(&file, &input);
		count = index_lines(start);
	}
	entries = (uint64_t *)line_index.data;
	if (!repeat_flag.value) {
		fastrand_rng_shuffle(rng, entries, count, sizeof(*entries));
		wanted = wanted < count ? wanted : count;
	} else if (wanted && !count) {
		fail("there are no lines to repeat");
	}

	/* A file that is never complete cannot wait for that to replace another. */
	if (wanted == UINT64_MAX && !echo_flag.value)
		input_protect(&file);
	output_open_lines(wanted);
	if (start)
		output_write(input.data, start);
	if (!repeat_flag.value)
		write_entries(entries, (size_t)wanted, operands);
	while (repeat_flag.value && wanted--)
		write_entries(entries + batch_below(rng, count), 1, operands);
}

static void run_shuffle(char *const operands[])
{
	if (range_flag.value && (echo_flag.value || operands[0]))
		fail_usage("-i takes the place of a file, and of -e");
	if (!echo_flag.value && operands[0] && operands[1])
		fail_usage("too many operands; give one file, or -e to shuffle the operands");
	if (range_flag.value)
		shuffle_range(requested_head());
	else
		shuffle_lines(operands, requested_head());
}

const struct command shuffle_command = {
	.name = "shuffle",
	.operands = " [FILE]",
	.max_operands = ANY_NUMBER,
	.summary = "Print lines in random order",
	.details =
		"Reads FILE, or standard input, and keeps every line byte for byte. -o may name\n"
		"the input: a file is replaced only once the new one is complete.\n",
	.examples = "  fastrand shuffle names.txt\n"
		    "  fastrand shuffle -i 1-49 -n 6\n"
		    "  fastrand shuffle -re heads tails -n 10\n"
		    "  fastrand shuffle names.txt -o names.txt --seed 'trial 7'\n",
	.flags = FLAGS(&head_flag, &range_flag, &echo_flag, &repeat_flag, &zero_flag,
		       GENERATOR_FLAGS),
	.run = run_shuffle,
};
