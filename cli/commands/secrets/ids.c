// SPDX-License-Identifier: MIT
/* The subcommands that print identifiers: uuid, nanoid and token. */
#include <string.h>

#include "cli/batch.h"
#include "cli/commands/secrets/chars.h"
#include "cli/generator.h"
#include "cli/message.h"

#define MIN_TOKEN_LENGTH (FASTRAND_TOKEN_SIZE - 1)

struct nanoid_shape {
	const struct fastrand_alphabet *alphabet;
	size_t length;
};

static struct flag v7_flag = { "v7", 0, NULL,
			       "Version 7, which sorts by time. It holds the\n"
			       "clock, so it does not repeat with a seed",
			       NULL };
static struct flag alphabet_flag = { "alphabet", 0, "CHARS",
				     "Draw from these UTF-8 characters, each listed\n"
				     "once; for a range such as a-z, use --chars",
				     NULL };

static size_t make_uuid(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	uint8_t uuid[FASTRAND_UUID_SIZE];

	(void)context;
	if (v7_flag.value)
		fastrand_rng_uuid7(rng, uuid);
	fastrand_uuid_format(out, v7_flag.value ? uuid : batch_uuid4(rng));
	explicit_bzero(uuid, sizeof(uuid));
	return size - 1;
}

static void run_uuid(char *const operands[])
{
	(void)operands;
	generate_lines(make_uuid, FASTRAND_UUID_TEXT_SIZE, NULL);
}

static size_t make_nanoid(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	const struct nanoid_shape *shape = context;

	return draw_characters(rng, out, size, shape->alphabet, shape->length);
}

static const struct fastrand_alphabet *requested_alphabet(void)
{
	const char *literal = alphabet_flag.value;

	if (literal && chars_flag.value)
		fail_usage("give only one of --alphabet and --chars");
	if (!literal)
		return chars_flag.value ? chars_to_alphabet(chars_expand(chars_flag.value)) : NULL;
	if (strpbrk(literal, "\r\n"))
		fail_usage(
			"the alphabet holds a line ending (CR or LF), but IDs are printed one a line");
	if (chars_look_like_a_set(literal))
		fail_usage(
			"--alphabet takes no range or class, and '%s' looks like one; use --chars, where a hyphen itself is written \\-",
			literal);
	return chars_to_alphabet(literal);
}

static void run_nanoid(char *const operands[])
{
	size_t length = requested_length(FASTRAND_NANOID_LENGTH, 1);
	const struct fastrand_alphabet *alphabet = requested_alphabet();

	(void)operands;
	generate_lines(make_nanoid, FASTRAND_NANOID_SIZE(length),
		       &(struct nanoid_shape){ alphabet, length });
}

static size_t make_token(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	int error = fastrand_rng_token(rng, out, size);

	(void)context;
	if (error)
		fail("cannot make a token: %s", fastrand_strerror(error));
	return size - 1;
}

static void run_token(char *const operands[])
{
	(void)operands;
	generate_lines(make_token, requested_length(MIN_TOKEN_LENGTH, MIN_TOKEN_LENGTH) + 1, NULL);
}

const struct command uuid_command = {
	.name = "uuid",
	.operands = "",
	.summary = "Print UUIDs",
	.details = "They follow RFC 9562, and are version 4 unless --v7 is given.\n",
	.examples = "  fastrand uuid\n"
		    "  fastrand uuid --v7 -n 1000 -o keys.txt\n",
	.flags = FLAGS(&v7_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_uuid,
};

const struct command nanoid_command = {
	.name = "nanoid",
	.operands = "",
	.summary = "Print NanoIDs, or strings over any alphabet",
	.details = "By default each is 21 characters of A-Z, a-z, 0-9, '-' and '_': 126 bits.\n",
	.examples = "  fastrand nanoid -n 3\n"
		    "  fastrand nanoid --chars 0-9 --length 6\n",
	.flags = FLAGS(&chars_flag, &alphabet_flag, &length_flag, &count_flag, &zero_flag,
		       GENERATOR_FLAGS),
	.run = run_nanoid,
};

const struct command token_command = {
	.name = "token",
	.operands = "",
	.summary = "Print secret tokens of at least 128 bits",
	.details =
		"Each is 26 characters of A-Z and 2-7, which hold 130 bits, or longer if asked.\n",
	.examples = "  fastrand token\n"
		    "  fastrand token --length 52 -o api.token\n",
	.flags = FLAGS(&length_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_token,
};
