// SPDX-License-Identifier: MIT
/* The input is read whole, an index of its lines is shuffled, and they are copied out in order. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/generator.h"
#include "cli/message.h"
#include "cli/text.h"

/* An index entry is a line's offset above its length. Long lines are measured again instead. */
#define LENGTH_BITS 16
#define LONG_LINE ((1U << LENGTH_BITS) - 1)
#define PREFETCH_DISTANCE 16

static struct flag head_flag = { "count", 'n', "COUNT", "Print only the first COUNT of the lines",
				 NULL };
static struct buffer input, line_index;

static void read_input(const char *path, const char *name)
{
	int fd = path ? open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC) : STDIN_FILENO;
	int error = fd < 0 ? -errno : buffer_read(&input, fd, SIZE_MAX);

	if (error)
		fail("cannot read '%s': %s", name, strerror(-error));
	if (path)
		close(fd);
}

/* Ends the last line, and returns where the first begins. */
static size_t prepare_lines(const char *name)
{
	const char *encoding, *ending;
	size_t start, ending_len;

	if (zero_flag.value) {
		if (input.len && input.data[input.len - 1])
			*(char *)buffer_extend(&input, 1) = '\0';
		return 0;
	}
	encoding = text_wide_encoding(input.data, input.len);
	if (encoding)
		fail("'%s' is %s text, which cannot be split at LF bytes; convert it with: iconv -f %s -t UTF-8",
		     name, encoding, encoding);
	if (text_has_cr_endings(input.data, input.len))
		warning("'%s' has CR but no LF, so it counts as one line; convert it with: tr '\\r' '\\n'",
			name);
	start = text_bom_length(input.data, input.len);
	ending = text_missing_ending(input.data + start, input.len - start);
	ending_len = strlen(ending);
	memcpy(buffer_extend(&input, ending_len), ending, ending_len);
	return start;
}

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

static void run_shuffle(char *const operands[])
{
	const char *path = operands[0] && strcmp(operands[0], "-") != 0 ? operands[0] : NULL;
	const char *name = path ? path : "standard input";
	uint64_t wanted = UINT64_MAX;
	struct fastrand_rng *rng;
	size_t start, count;

	if (head_flag.value)
		wanted = size_argument("count", head_flag.value, 0, UINT64_MAX);
	if (!path && seed_file_flag.value && !strcmp(seed_file_flag.value, "-"))
		fail_usage("standard input cannot hold both the seed and the lines");
	rng = generator_open();
	read_input(path, name);
	start = prepare_lines(name);
	count = index_lines(start);
	fastrand_rng_shuffle(rng, line_index.data, count, sizeof(uint64_t));
	if (count > wanted)
		count = (size_t)wanted;

	output_open(OUTPUT_WHOLE, (double)count, PROGRESS_ITEMS);
	output_write(input.data, start);
	write_lines((const uint64_t *)line_index.data, count);
}

const struct command shuffle_command = {
	.name = "shuffle",
	.operands = " [FILE]",
	.max_operands = 1,
	.summary = "Print lines in random order",
	.details =
		"Reads FILE, or standard input, and keeps every line byte for byte. -o may name\n"
		"the input: a file is replaced only once the new one is complete.\n",
	.examples = "  fastrand shuffle names.txt\n"
		    "  fastrand shuffle names.txt -n 3\n"
		    "  fastrand shuffle names.txt -o names.txt --seed 'trial 7'\n",
	.flags = FLAGS(&head_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_shuffle,
};
