// SPDX-License-Identifier: MIT
#include "cli/commands/numbers/range.h"

#include "cli/batch.h"
#include "cli/buffer.h"
#include "cli/generator.h"
#include "cli/message.h"

#define NUMBER_TEXT_SIZE sizeof("-1.8446744073709551615")
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/*
 * A deck of all the numbers, of which only those that have moved are stored. Each is stored XOR its
 * place, so zeros are a deck in order.
 */
static struct {
	struct buffer memory;
	/* Not 0: pairs of a place and a card, hashed to so many bits. Otherwise a card a place. */
	unsigned int hash_bits;
	uint64_t dealt;
} deck;

static struct integer bound_argument(const char *name, const char *text, unsigned int decimals)
{
	struct integer bound;
	const char *problem =
		decimals ? parse_fixed_point(text, decimals, &bound) : parse_integer(text, &bound);

	if (problem == parse_not_whole && decimals)
		fail_usage("%s '%s' has more than %u decimals", name, text, decimals);
	if (problem)
		fail_usage("%s '%s' %s", name, text, problem);
	return bound;
}

struct range range_from(const char *low, const char *high, unsigned int decimals)
{
	struct range range = { .low = bound_argument("LOW", low, decimals), .decimals = decimals };

	range.high = bound_argument("HIGH", high, decimals);
	if (integer_is_below(range.high, range.low))
		fail_usage("LOW (%s) is greater than HIGH (%s)", low, high);
	if (range.low.negative && !range.high.negative && range.high.bits > INT64_MAX)
		fail_usage(
			"the range from %s to %s fits neither signed nor unsigned 64-bit integers",
			low, high);
	return range;
}

/* The number @offset above the lowest. Several times as fast as snprintf(). */
static size_t format_number(char *out, const struct range *range, uint64_t offset)
{
	uint64_t bits = range->low.bits + offset;
	bool negative = range->low.negative && (int64_t)bits < 0;
	uint64_t magnitude = negative ? -bits : bits;
	size_t digits = 1, len;

	for (uint64_t rest = magnitude / 10; rest || digits <= range->decimals; rest /= 10)
		digits++;
	len = negative + digits + !!range->decimals;
	out[0] = '-';
	for (size_t i = 0, at = len; i < digits; i++, magnitude /= 10) {
		if (i && i == range->decimals)
			out[--at] = '.';
		out[--at] = (char)('0' + magnitude % 10);
	}
	return len;
}

static size_t make_number(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	const struct range *range = context;

	(void)size;
	return format_number(out, range, batch_below(rng, range->high.bits - range->low.bits + 1));
}

void range_print(const struct range *range, uint64_t count)
{
	generate_counted_lines(count, make_number, NUMBER_TEXT_SIZE, range);
}

/* Place 0 is read only at the first deal, so in the hash table it can stand for a free pair. */
static uint64_t *find_card(uint64_t place, bool will_write)
{
	uint64_t *words = (uint64_t *)deck.memory.data;
	size_t mask = ((size_t)1 << deck.hash_bits) - 1, pair;

	if (!deck.hash_bits)
		return words + place;
	pair = (size_t)(place * GOLDEN_RATIO >> (64 - deck.hash_bits));
	while (words[2 * pair] && words[2 * pair] != place)
		pair = (pair + 1) & mask;
	if (will_write)
		words[2 * pair] = place;
	return words + 2 * pair + 1;
}

/* One step of Fisher and Yates, from the bottom. */
static size_t deal_number(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	const struct range *range = context;
	uint64_t top = deck.dealt++, top_card = *find_card(top, false) ^ top;
	uint64_t place = fastrand_rng_range_u64(rng, top, range->high.bits - range->low.bits);
	uint64_t *stored = find_card(place, true), card = *stored ^ place;

	(void)size;
	*stored = top_card ^ place;
	return format_number(out, range, card);
}

void range_print_distinct(const struct range *range, uint64_t count)
{
	uint64_t last = range->high.bits - range->low.bits, words;

	if (count > SIZE_MAX / 64)
		fail("out of memory");
	/* At most half full, so that a search is short and ends. */
	for (deck.hash_bits = 1; UINT64_C(1) << deck.hash_bits < 2 * count;)
		deck.hash_bits++;
	words = UINT64_C(2) << deck.hash_bits;
	if (last < words) {
		deck.hash_bits = 0;
		words = last + 1;
	}
	buffer_extend(&deck.memory, (size_t)words * sizeof(uint64_t));
	generate_counted_lines(count, deal_number, NUMBER_TEXT_SIZE, range);
}
