// SPDX-License-Identifier: MIT
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/secrets/strength.h"
#include "cli/commands/secrets/word_list.h"

/* Six words of a list for five dice. */
#define USUAL_BITS 77

struct recipe {
	struct word_list list;
	const char *separator;
	size_t words;
};

static struct flag list_flag = { "word-list", 0, "FILE", "Draw from FILE, which has a word a line",
				 NULL };
static struct flag words_flag = { "words", 'w', "N", "Make each one N words long", NULL };
static struct flag separator_flag = { "separator", 's', "TEXT",
				      "Put TEXT between words, not a space", NULL };

static size_t make_passphrase(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	const struct recipe *recipe = context;
	char *end = out;

	(void)size;
	for (size_t i = 0; i < recipe->words; i++) {
		end = stpcpy(end, i ? recipe->separator : "");
		end = stpcpy(end, recipe->list.words[batch_below(rng, recipe->list.count)]);
	}
	return (size_t)(end - out);
}

/* Two choices of words that spell the same text count as one, and so lower the strength. */
static void warn_if_ambiguous(const struct recipe *recipe)
{
	for (size_t i = 0; i < recipe->list.count && recipe->words > 1; i++) {
		if (strstr(recipe->list.words[i], recipe->separator)) {
			warning("the separator does not tell all words apart, so the strength may be a little lower");
			return;
		}
	}
}

static void run_passphrase(char *const operands[])
{
	double wanted = requested_bits(USUAL_BITS, &words_flag), word_bits;
	struct recipe recipe = { .separator = separator_flag.value ? separator_flag.value : " " };
	size_t size;

	(void)operands;
	if (strpbrk(recipe.separator, "\r\n"))
		fail_usage(
			"the separator holds a line ending, but passphrases are printed one a line");
	if (generator_is_seeded() && !list_flag.value)
		fail_usage(
			"a seed needs --word-list, since the system's list differs between machines");
	if (words_flag.value)
		recipe.words = (size_t)size_argument("--words", words_flag.value, 1, MAX_BITS);
	recipe.list = word_list_load(list_flag.value);
	word_bits = log2((double)recipe.list.count);
	if (!words_flag.value)
		recipe.words = (size_t)ceil(wanted / word_bits);
	if (__builtin_mul_overflow(recipe.words, recipe.list.longest + strlen(recipe.separator) + 1,
				   &size))
		fail("out of memory");
	if (show_bits_flag.value || bits_flag.value)
		warn_if_ambiguous(&recipe);
	show_bits((double)recipe.words * word_bits, recipe.words, "words", recipe.list.count);
	generate_lines(make_passphrase, size, &recipe);
}

const struct command passphrase_command = {
	.name = "passphrase",
	.operands = "",
	.summary = "Print passphrases of words",
	.details = "By default each holds at least 77 bits, and comes from a list that the system\n"
		   "has. A list may have dice numbers, blank lines and repeats.\n",
	.examples =
		"  fastrand passphrase\n"
		"  fastrand passphrase --word-list eff_large_wordlist.txt --bits 100 --show-bits\n",
	.flags = FLAGS(&list_flag, &words_flag, &bits_flag, &show_bits_flag, &separator_flag,
		       &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_passphrase,
};
