// SPDX-License-Identifier: MIT
/*
 * A password that lacks a class is thrown away whole, so all that qualify are equally likely.
 * Forcing one character of each class into place would favour some.
 */
#include <ctype.h>
#include <string.h>

#include "cli/commands/secrets/chars.h"
#include "cli/commands/secrets/strength.h"

#define USUAL_BITS 128
#define LOOK_ALIKES "0Oo1Il|2Z5S8B`'\""

enum character_class {
	UPPER,
	LOWER,
	DIGIT,
	OTHER,
	CLASSES
};

struct recipe {
	const struct fastrand_alphabet *alphabet;
	size_t length, alphabet_size, class_sizes[CLASSES];
	unsigned int required; /* a bit for each class that the alphabet has */
};

static struct flag symbols_flag = { "symbols", 's', NULL, "Add ASCII's symbols, and at least one",
				    NULL };
static struct flag distinct_flag = { "no-look-alikes", 0, NULL, "Leave out " LOOK_ALIKES, NULL };

/* By arithmetic, so that no table's cache lines show what the password holds. */
static unsigned int class_of(unsigned int c)
{
	return OTHER - 3 * (c - 'A' < 26) - 2 * (c - 'a' < 26) - (c - '0' < 10);
}

static void choose_alphabet(struct recipe *recipe)
{
	char *characters, *kept;

	if (chars_flag.value && symbols_flag.value)
		fail_usage(
			"give only one of --chars and --symbols; [:punct:] stands for the symbols");
	if (chars_flag.value)
		characters = chars_expand(chars_flag.value);
	else
		characters = chars_expand(symbols_flag.value ? "A-Za-z0-9[:punct:]" : "A-Za-z0-9");
	kept = characters;
	for (const char *c = characters; *c; c++) {
		if (!isascii(*c))
			fail_usage(
				"a password takes only ASCII, which every keyboard has; nanoid takes any");
		if (distinct_flag.value && strchr(LOOK_ALIKES, *c))
			continue;
		recipe->class_sizes[class_of(*c)]++;
		recipe->required |= 1U << class_of(*c);
		*kept++ = *c;
	}
	*kept = '\0';
	recipe->alphabet_size = strlen(characters);
	recipe->alphabet = chars_to_alphabet(characters);
}

/* The share that qualifies comes by inclusion and exclusion, over the sets of classes left out. */
static double count_bits(const struct recipe *recipe)
{
	double size = (double)recipe->alphabet_size, length = (double)recipe->length, share = 0;

	for (unsigned int absent = 0; absent < 1 << CLASSES; absent++) {
		double left = size;

		if (absent & ~recipe->required)
			continue;
		for (unsigned int kind = 0; kind < CLASSES; kind++)
			left -= (double)((absent >> kind & 1) * recipe->class_sizes[kind]);
		share += (__builtin_parity(absent) ? -1 : 1) * pow(left / size, length);
	}
	return length * log2(size) + log2(share);
}

static size_t make_password(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	const struct recipe *recipe = context;
	unsigned int present;

	do {
		draw_characters(rng, out, size, recipe->alphabet, recipe->length);
		present = 0;
		for (size_t i = 0; i < recipe->length; i++)
			present |= 1U << class_of(out[i]);
	} while (present != recipe->required);
	return recipe->length;
}

static void run_password(char *const operands[])
{
	double wanted = requested_bits(USUAL_BITS, &length_flag);
	struct recipe recipe = { 0 };
	size_t shortest;

	(void)operands;
	choose_alphabet(&recipe);
	shortest = (size_t)__builtin_popcount(recipe.required);
	recipe.length = requested_length(shortest, shortest);
	while (!length_flag.value && count_bits(&recipe) < wanted)
		recipe.length++;
	show_bits(count_bits(&recipe), recipe.length, "characters", recipe.alphabet_size);
	generate_lines(make_password, recipe.length + 1, &recipe);
}

const struct command password_command = {
	.name = "password",
	.operands = "",
	.summary = "Print passwords",
	.details =
		"By default each is 22 characters, which hold over 128 bits, with at least one\n"
		"capital, one small letter and one digit. All that qualify are equally likely.\n",
	.examples = "  fastrand password\n"
		    "  fastrand password --symbols --length 16 --show-bits\n"
		    "  fastrand password --bits 64 --no-look-alikes\n",
	.flags = FLAGS(&length_flag, &bits_flag, &show_bits_flag, &symbols_flag, &distinct_flag,
		       &chars_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_password,
};
