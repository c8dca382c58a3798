// SPDX-License-Identifier: MIT
/*
 * One pass, which keeps only the lines that are chosen so far, each in a slot. How the
 * methods draw is a stored format: see SEEDED OUTPUT in fastrand(1).
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/lines/heap.h"
#include "cli/commands/lines/options.h"
#include "cli/commands/lines/rank.h"
#include "cli/commands/lines/repeat.h"
#include "cli/commands/lines/weight.h"
#include "cli/generator.h"
#include "cli/message.h"

struct slot {
	uint8_t *bytes;
	size_t len;
};

static struct flag size_flag = { "count", 'n', "COUNT", "Choose COUNT lines instead of one", NULL };
static struct flag repeat_flag = { "repeat", 'r', NULL, "Sample with replacement: lines may repeat",
				   NULL };

static struct input file = { .role = "the lines" };
static struct fastrand_rng *rng;
static uint64_t wanted;
static struct slot header, *slots;
static struct heap_entry *heap;
static size_t filled, capacity;

static void *resize(void *memory, size_t count, size_t size)
{
	memory = reallocarray(memory, count, size);
	if (!memory)
		fail("out of memory");
	return memory;
}

static void keep_line(struct slot *slot, struct line line)
{
	slot->bytes = memcpy(resize(slot->bytes, line.len, 1), line.bytes, line.len);
	slot->len = line.len;
}

/* They grow with the input, so a count far beyond it costs nothing. */
static size_t add_slot(void)
{
	if (filled == capacity) {
		capacity = 2 * capacity + 1;
		slots = resize(slots, capacity, sizeof(*slots));
		if (weight_flag.value)
			heap = resize(heap, capacity, sizeof(*heap));
	}
	slots[filled] = (struct slot){ 0 };
	return filled++;
}

/* Fisher and Yates from the inside out, with only the first places kept. */
static void sample_evenly(void)
{
	struct line line;

	for (uint64_t seen = 0; lines_next(&line); seen++) {
		uint64_t place = fastrand_rng_below(rng, seen + 1);

		if (seen < wanted) {
			size_t last = add_slot();

			slots[last] = slots[place];
			slots[place] = (struct slot){ 0 };
		}
		if (place < wanted)
			keep_line(&slots[place], line);
	}
}

/* Efraimidis and Spirakis: the lines with the greatest keys, greatest first. */
static void sample_by_weight(void)
{
	struct line line;

	while (lines_next(&line)) {
		double weight = weigh_line(&line, &file);
		struct heap_entry entry;

		if (weight == 0)
			continue;
		/* The key is negative, so the greatest is the least in magnitude. */
		entry.key = ~rank_of_quotient(-log(1 - batch_double(rng)), weight);
		if (filled < wanted) {
			entry.slot = add_slot();
			heap[entry.slot] = entry;
			heap_raise(heap, entry.slot);
		} else if (entry.key > heap[0].key) {
			entry.slot = heap[0].slot;
			heap_replace_least(heap, filled, entry);
		} else {
			continue;
		}
		keep_line(&slots[entry.slot], line);
	}
	heap_sort(heap, filled);
}

static void choose_lines(void)
{
	if (repeat_flag.value)
		repeat_choose(rng, &file, wanted);
	else if (weight_flag.value)
		sample_by_weight();
	else
		sample_evenly();
}

static void write_slot(const struct slot *slot)
{
	if (slot->len)
		output_write(slot->bytes, slot->len);
}

static void run_sample(char *const operands[])
{
	const char *delimiters = requested_delimiters(operands[0]), *mark = "";
	struct line line;

	wanted = size_flag.value ? line_count_argument(size_flag.value) : 1;
	weights_begin(delimiters);
	/* Weights are read from between tabs unless -d says otherwise, and records must agree. */
	if (delimiters && weight_flag.value && !delimiter_flag.value)
		delimiters = "\t";
	input_claim(&file, operands[0]);
	rng = generator_open();
	if (wanted || header_flag.value)
		mark = lines_open(&file, delimiters);
	if (header_flag.value && lines_next(&line))
		keep_line(&header, line);
	if (wanted)
		choose_lines();

	output_open(OUTPUT_TEXT, (double)(repeat_flag.value ? wanted : filled), PROGRESS_ITEMS);
	output_write(mark, strlen(mark));
	write_slot(&header);
	if (repeat_flag.value)
		repeat_write();
	for (size_t i = 0; i < filled; i++)
		write_slot(&slots[weight_flag.value ? heap[i].slot : i]);
}

const struct command sample_command = {
	.name = "sample",
	.operands = " [FILE]",
	.max_operands = 1,
	.summary = "Choose lines from a file of any size",
	.details =
		"Reads FILE, or standard input, once, and needs memory for COUNT lines only. They\n"
		"are printed in random order, byte for byte.\n",
	.examples = "  fastrand sample -n 1000 huge.log\n"
		    "  fastrand sample -n 50 --header -d , --weight-field 3 towns.csv\n",
	.flags = FLAGS(&size_flag, &repeat_flag, RECORD_FLAGS, &weight_flag, &delimiter_flag,
		       &zero_flag, GENERATOR_FLAGS),
	.choose_value = choose_as_shuf_does,
	.run = run_sample,
};
