// SPDX-License-Identifier: MIT
/* The input is read whole, an index of its lines is shuffled, and they are copied out in order. */
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/lines/lines.h"
#include "cli/commands/lines/options.h"
#include "cli/commands/numbers/range.h"
#include "cli/generator.h"
#include "cli/message.h"

/* An index entry is a line's offset above its length. A long line's is a place in a table. */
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
static struct buffer line_index, long_lines;
static const uint8_t *first_line;

static size_t index_lines(void)
{
	struct line line;

	while (lines_next(&line)) {
		uint64_t *entry = buffer_extend(&line_index, sizeof(*entry));

		if (!first_line)
			first_line = line.bytes;
		if (line.len < LONG_LINE) {
			*entry = (uint64_t)(line.bytes - first_line) << LENGTH_BITS | line.len;
		} else {
			*entry = (uint64_t)long_lines.len << LENGTH_BITS | LONG_LINE;
			*(struct line *)buffer_extend(&long_lines, sizeof(line)) = line;
		}
	}
	return line_index.len / sizeof(uint64_t);
}

static struct line look_up(uint64_t entry)
{
	size_t offset = (size_t)(entry >> LENGTH_BITS), len = entry & LONG_LINE;

	if (len == LONG_LINE)
		return *(const struct line *)(long_lines.data + offset);
	return (struct line){ .bytes = first_line + offset, .len = len };
}

static void write_lines(const uint64_t *entries, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct line line = look_up(entries[i]);

		if (count - i > PREFETCH_DISTANCE)
			__builtin_prefetch(look_up(entries[i + PREFETCH_DISTANCE]).bytes);
		output_write(line.bytes, line.len);
		progress_add(1);
	}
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
	const char *delimiters = requested_delimiters(operands[0]), *mark = "";
	struct line header = { .bytes = (const uint8_t *)"" };
	struct fastrand_rng *rng;
	uint64_t *entries;
	size_t count = 0;

	if (!echo_flag.value)
		input_claim(&file, operands[0]);
	rng = generator_open();
	if (echo_flag.value) {
		for (; operands[count]; count++)
			*(uint64_t *)buffer_extend(&line_index, sizeof(uint64_t)) = count;
	} else if (wanted || header_flag.value) {
		mark = wanted ? lines_load(&file, delimiters) : lines_open(&file, delimiters);
		if (header_flag.value)
			lines_next(&header);
		count = wanted ? index_lines() : 0;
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
	output_write(mark, strlen(mark));
	output_write(header.bytes, header.len);
	if (!repeat_flag.value)
		write_entries(entries, (size_t)wanted, operands);
	while (repeat_flag.value && wanted--)
		write_entries(entries + batch_below(rng, count), 1, operands);
}

static void run_shuffle(char *const operands[])
{
	uint64_t wanted = head_flag.value ? line_count_argument(head_flag.value) : UINT64_MAX;

	if ((range_flag.value || echo_flag.value) && (header_flag.value || csv_flag.value))
		fail_usage("--header and --csv are for a file, not for -i or -e");
	if (range_flag.value && (echo_flag.value || operands[0]))
		fail_usage("-i takes the place of a file, and of -e");
	if (!echo_flag.value && operands[0] && operands[1])
		fail_usage("too many operands; give one file, or -e to shuffle the operands");
	if (range_flag.value)
		shuffle_range(wanted);
	else
		shuffle_lines(operands, wanted);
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
		    "  fastrand shuffle --header towns.csv\n"
		    "  fastrand shuffle -i 1-49 -n 6\n"
		    "  fastrand shuffle -re heads tails -n 10\n"
		    "  fastrand shuffle names.txt -o names.txt --seed 'trial 7'\n",
	.flags = FLAGS(&head_flag, &range_flag, &echo_flag, &repeat_flag, RECORD_FLAGS, &zero_flag,
		       GENERATOR_FLAGS),
	.choose_value = choose_as_shuf_does,
	.run = run_shuffle,
};
