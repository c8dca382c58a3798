// SPDX-License-Identifier: MIT
/* The subcommands that print identifiers: uuid, nanoid and token. */
#include <string.h>

#include "cli/generator.h"
#include "cli/message.h"

#define MAX_LENGTH ((size_t)1 << 20)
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
				     "once; a-z is three characters, not a range",
				     NULL };
static struct flag length_flag = { "length", 'l', "N", "Make each one N characters long", NULL };

static size_t requested_length(size_t usual, size_t min)
{
	if (!length_flag.value)
		return usual;
	return (size_t)size_argument("length", length_flag.value, min, MAX_LENGTH);
}

static size_t make_uuid(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	uint8_t uuid[FASTRAND_UUID_SIZE];

	(void)context;
	if (v7_flag.value)
		fastrand_rng_uuid7(rng, uuid);
	else
		fastrand_rng_uuid4(rng, uuid);
	fastrand_uuid_format(out, uuid);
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
	ssize_t len = fastrand_rng_nanoid(rng, out, size, shape->alphabet, shape->length);

	if (len < 0)
		fail("cannot make a NanoID: %s", generator_problem((int)len));
	return (size_t)len;
}

static struct fastrand_alphabet *requested_alphabet(void)
{
	char message[FASTRAND_ERROR_SIZE];
	struct fastrand_alphabet *alphabet;
	int error;

	if (!alphabet_flag.value)
		return NULL;
	if (strpbrk(alphabet_flag.value, "\r\n"))
		fail_usage(
			"the alphabet holds a line ending (CR or LF), but IDs are printed one a line");
	error = fastrand_alphabet_new(&alphabet, alphabet_flag.value, message, sizeof(message));
	if (error == -ENOMEM)
		fail("%s", message);
	if (error)
		fail_usage("%s", message);
	return alphabet;
}

static void run_nanoid(char *const operands[])
{
	size_t length = requested_length(FASTRAND_NANOID_LENGTH, 1);
	struct fastrand_alphabet *alphabet = requested_alphabet();

	(void)operands;
	generate_lines(make_nanoid, FASTRAND_NANOID_SIZE(length),
		       &(struct nanoid_shape){ alphabet, length });
	fastrand_alphabet_free(alphabet);
}

static size_t make_token(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	int error = fastrand_rng_token(rng, out, size);

	(void)context;
	if (error)
		fail("cannot make a token: %s", generator_problem(error));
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
		    "  fastrand nanoid --alphabet 0123456789 --length 6\n",
	.flags = FLAGS(&alphabet_flag, &length_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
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
