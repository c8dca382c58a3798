// SPDX-License-Identifier: MIT
/*
 * One pass, which keeps only the lines that are chosen so far, each in a slot. How the three
 * methods draw is a stored format: see SEEDED OUTPUT in fastrand(1).
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/lines/heap.h"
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
static struct flag header_flag = { "header", 'H', NULL, "Print the first line first, as a header",
				   NULL };

static struct input file = { .role = "the lines" };
static struct fastrand_rng *rng;
static uint64_t wanted, lines_read;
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
static void reserve_slots(size_t count)
{
	if (count <= capacity)
		return;
	capacity = count > 2 * capacity ? count : 2 * capacity;
	slots = resize(slots, capacity, sizeof(*slots));
	if (repeat_flag.value || weight_flag.value)
		heap = resize(heap, capacity, sizeof(*heap));
}

static size_t add_slot(void)
{
	reserve_slots(filled + 1);
	slots[filled] = (struct slot){ 0 };
	return filled++;
}

static bool read_line(struct line *line)
{
	lines_read++;
	return lines_next(line);
}

/* Fisher and Yates from the inside out, with only the first places kept. */
static void sample_evenly(void)
{
	struct line line;

	for (uint64_t seen = 0; read_line(&line); seen++) {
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

/* Above 0, and at most 1. */
static double draw_fraction(void)
{
	return 1 - batch_double(rng);
}

/* Efraimidis and Spirakis: the lines with the greatest keys, greatest first. */
static void sample_by_weight(void)
{
	struct line line;

	while (read_line(&line)) {
		double weight = weigh_line(line, &file, lines_read);
		struct heap_entry entry;

		if (weight == 0)
			continue;
		entry.key = log(draw_fraction()) / weight;
		if (filled < wanted) {
			entry.slot = add_slot();
			heap[entry.slot] = entry;
			heap_raise(heap, entry.slot);
		} else if (wanted && entry.key > heap[0].key) {
			entry.slot = heap[0].slot;
			heap_replace_least(heap, filled, entry);
		} else {
			continue;
		}
		keep_line(&slots[entry.slot], line);
	}
	heap_sort(heap, filled);
}

/*
 * Each slot is a sample of one. A line taken at a total weight W must outlast a total of T with
 * chance W / T, so a slot draws the total at which it will next be replaced, and waits in the heap.
 */
static void sample_with_replacement(void)
{
	volatile double total = 0; /* rounded at each step, on every CPU */
	struct line line;

	if (wanted > SIZE_MAX)
		fail("out of memory");
	reserve_slots((size_t)wanted);
	while (filled < wanted) {
		size_t slot = add_slot();

		heap[slot] = (struct heap_entry){ 0, slot };
	}
	while (read_line(&line)) {
		total += weigh_line(line, &file, lines_read);
		if (!isfinite(total))
			fail("the weights of '%s' add up to more than a double holds", file.name);
		while (wanted && heap[0].key < total) {
			size_t slot = heap[0].slot;

			keep_line(&slots[slot], line);
			heap_replace_least(heap, filled,
					   (struct heap_entry){ total / draw_fraction(), slot });
		}
	}
	if (wanted && total == 0)
		fail("'%s' has no lines to repeat", file.name);
}

static void write_slot(const struct slot *slot)
{
	if (slot->len)
		output_write(slot->bytes, slot->len);
}

static void run_sample(char *const operands[])
{
	bool is_in_heap_order = weight_flag.value && !repeat_flag.value;
	struct line line;
	const char *mark;

	wanted = size_flag.value ? size_argument("count", size_flag.value, 0, UINT64_MAX) : 1;
	weights_begin();
	input_claim(&file, operands[0]);
	rng = generator_open();
	mark = lines_open(&file);
	if (header_flag.value && read_line(&line))
		keep_line(&header, line);
	if (repeat_flag.value)
		sample_with_replacement();
	else if (weight_flag.value)
		sample_by_weight();
	else
		sample_evenly();

	output_open(OUTPUT_TEXT, (double)filled, PROGRESS_ITEMS);
	output_write(mark, strlen(mark));
	write_slot(&header);
	for (size_t i = 0; i < filled; i++)
		write_slot(&slots[is_in_heap_order ? heap[i].slot : i]);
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
	.flags = FLAGS(&size_flag, &repeat_flag, &header_flag, &weight_flag, &delimiter_flag,
		       &zero_flag, GENERATOR_FLAGS),
	.run = run_sample,
};
