// SPDX-License-Identifier: MIT
/*
 * Each slot is a sample of one. A line taken at a total weight W must outlast a total of T with
 * chance W / T, so a slot draws its limit: the total at which it will next be replaced. The order of
 * those draws is a stored format: see SEEDED OUTPUT in fastrand(1).
 *
 * Without a seed any order will do. So while there are no more lines than slots, the lines are kept
 * instead, and if the input ends there, each result is drawn from them as it is written.
 */
#include "cli/commands/lines/repeat.h"

#include <stdlib.h>
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/lines/heap.h"
#include "cli/commands/lines/rank.h"
#include "cli/commands/lines/weight.h"
#include "cli/generator.h"
#include "cli/message.h"

/* At most 1/32 of the total, so about that share of the slots is in the heap. */
#define HORIZON_STEP (UINT64_C(1) << (RANK_FRACTION_BITS - 5))

struct copy {
	double total; /* of the weights up to its own */
	size_t users, len;
	uint8_t bytes[];
};

static struct fastrand_rng *rng;
static uint64_t wanted;
static struct buffer early_lines;

static struct copy **slots;
static uint64_t *limits;
/* The slots whose limits are up to the horizon. A heap of all would miss the cache at every step. */
static struct heap_entry *heap;
static size_t heap_count;
static uint64_t horizon;

static void *allocate(uint64_t count, size_t size)
{
	void *memory = count <= SIZE_MAX ? calloc((size_t)count, size) : NULL;

	if (!memory)
		fail("out of memory");
	return memory;
}

/* The caller is its first user. */
static struct copy *copy_line(struct line line, double total)
{
	struct copy *copy = allocate(1, sizeof(*copy) + line.len);

	*copy = (struct copy){ .total = total, .users = 1, .len = line.len };
	memcpy(copy->bytes, line.bytes, line.len);
	return copy;
}

static void release(struct copy *copy)
{
	if (copy && !--copy->users)
		free(copy);
}

static void fill_slot(size_t slot, struct copy *copy)
{
	copy->users++;
	release(slots[slot]);
	slots[slot] = copy;
	limits[slot] = rank_of_quotient(copy->total, 1 - batch_double(rng));
}

static void advance_horizon(void)
{
	uint64_t least = UINT64_MAX;

	for (size_t slot = 0; slot < wanted; slot++)
		least = limits[slot] < least ? limits[slot] : least;
	horizon = least + HORIZON_STEP;
	for (size_t slot = 0; slot < wanted; slot++) {
		if (limits[slot] <= horizon) {
			heap[heap_count] = (struct heap_entry){ limits[slot], slot };
			heap_raise(heap, heap_count++);
		}
	}
}

/* Puts the line in every slot whose limit its total has passed, and then releases it. */
static void offer(struct copy *copy)
{
	uint64_t total_rank = rank_of_quotient(copy->total, 1);

	if (!slots) {
		slots = allocate(wanted, sizeof(struct copy *));
		limits = allocate(wanted, sizeof(*limits));
		heap = allocate(wanted, sizeof(*heap));
		for (size_t slot = 0; slot < wanted; slot++)
			fill_slot(slot, copy);
		advance_horizon();
	}
	while (heap[0].key < total_rank) {
		size_t slot = heap[0].slot;

		fill_slot(slot, copy);
		if (limits[slot] <= horizon)
			heap_replace_least(heap, heap_count,
					   (struct heap_entry){ limits[slot], slot });
		else if (--heap_count)
			heap_replace_least(heap, heap_count, heap[heap_count]);
		else
			advance_horizon();
	}
	release(copy);
}

static size_t early_count(void)
{
	return early_lines.len / sizeof(struct copy *);
}

static struct copy *early_line(size_t index)
{
	return ((struct copy **)early_lines.data)[index];
}

static void take_line(struct line line, double total)
{
	if (!slots && !generator_is_seeded() && early_count() < wanted) {
		*(struct copy **)buffer_extend(&early_lines, sizeof(struct copy *)) =
			copy_line(line, total);
		return;
	}
	if (!slots) {
		for (size_t i = 0; i < early_count(); i++)
			offer(early_line(i));
		buffer_clear(&early_lines);
	}
	if (!slots || heap[0].key < rank_of_quotient(total, 1))
		offer(copy_line(line, total));
}

void repeat_choose(struct fastrand_rng *generator, const struct input *input, uint64_t count)
{
	volatile double total = 0; /* rounded at each step, on every CPU */
	struct line line;

	rng = generator;
	wanted = count;
	while (lines_next(&line)) {
		double weight = weigh_line(&line, input);

		total += weight;
		if (!isfinite(total))
			fail("the weights of '%s' add up to more than a double holds", input->name);
		if (weight > 0)
			take_line(line, total);
	}
	if (total == 0)
		fail("'%s' has no lines to repeat", input->name);
}

/* The first line whose share of the total lies above a random point. */
static const struct copy *draw_early_line(void)
{
	size_t low = 0, high = early_count() - 1;
	double total = early_line(high)->total, point = batch_double(rng);

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (early_line(middle)->total / total > point)
			high = middle;
		else
			low = middle + 1;
	}
	return early_line(low);
}

void repeat_write(void)
{
	for (uint64_t i = 0; i < wanted; i++) {
		const struct copy *copy = slots ? slots[i] : draw_early_line();

		output_write(copy->bytes, copy->len);
		progress_add(1);
	}
	for (size_t i = 0; i < early_count(); i++)
		release(early_line(i));
}
