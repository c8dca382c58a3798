// SPDX-License-Identifier: MIT
#include "cli/generator.h"

#include <stdlib.h>
#include <string.h>

#include "cli/buffer.h"
#include "cli/input.h"
#include "cli/message.h"
#include "cli/parse.h"

/* So that a device named by mistake gives an error and does not fill the memory. */
#define MAX_SEED_FILE_MIB 8

struct flag count_flag = { "count", 'n', "COUNT", "Give COUNT results instead of one", NULL };
struct flag algorithm_flag = { "algorithm", 'a', "NAME",
			       "auto, fastest, aes128, aes192, aes256,\n"
			       "chacha20 or blake3",
			       NULL };
struct flag personalization_flag = { "personalization", 0, "TEXT", "Mix TEXT into the generator",
				     NULL };
struct flag seed_flag = { "seed", 0, "TEXT",
			  "Give the same output every time. Beware:\n"
			  "a guessable seed gives guessable output",
			  NULL };
struct flag seed_hex_flag = { "seed-hex", 0, "HEX", "The seed, as pairs of hexadecimal digits",
			      NULL };
struct flag seed_file_flag = { "seed-file", 0, "FILE",
			       "The seed is every byte of FILE, a final\n"
			       "newline included; - is standard input",
			       NULL };

static struct fastrand_rng *instances[MAX_GENERATORS];
static struct buffer seed;

uint64_t requested_count(void)
{
	return count_flag.value ? size_argument("count", count_flag.value, 0, UINT64_MAX) : 1;
}

const char *requested_algorithm(void)
{
	if (algorithm_flag.value && !fastrand_algorithm_find(algorithm_flag.value))
		fail_usage(
			"unknown algorithm '%s'; use auto, fastest, aes128, aes192, aes256, chacha20 or blake3",
			algorithm_flag.value);
	return algorithm_flag.value;
}

bool generator_is_seeded(void)
{
	return seed_flag.value || seed_hex_flag.value || seed_file_flag.value;
}

static void read_seed_file(const char *path)
{
	static struct input file = { .role = "the seed file" };

	input_claim(&file, path);
	input_protect(&file);
	input_load(&file, &seed, MAX_SEED_FILE_MIB);
}

/* Also wipes the argument, which other users can read in /proc until then. */
static void take_seed_argument(char *text, bool is_hex)
{
	size_t len = strlen(text);
	uint8_t *bytes = buffer_extend(&seed, len);
	const char *problem = NULL;

	if (is_hex)
		problem = parse_hex(text, bytes, &seed.len);
	else
		memcpy(bytes, text, seed.len);
	explicit_bzero(text, len);
	if (problem)
		fail_usage("--seed-hex %s", problem);
}

static void load_seed(void)
{
	if (!!seed_flag.value + !!seed_hex_flag.value + !!seed_file_flag.value > 1)
		fail_usage("give only one of --seed, --seed-hex and --seed-file");
	if (seed_flag.value)
		take_seed_argument(seed_flag.value, false);
	else if (seed_hex_flag.value)
		take_seed_argument(seed_hex_flag.value, true);
	else
		read_seed_file(seed_file_flag.value);
	if (!seed.len)
		fail_usage("the seed is empty");
}

const struct buffer *generator_seed(void)
{
	if (!seed.len)
		load_seed();
	return &seed;
}

static void free_instances(void)
{
	for (size_t i = 0; i < MAX_GENERATORS && instances[i]; i++)
		fastrand_rng_free(instances[i]);
}

struct fastrand_rng *const *generator_open_many(size_t count)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	char message[FASTRAND_ERROR_SIZE];

	options.algorithm = requested_algorithm();
	if (personalization_flag.value) {
		options.personalization = personalization_flag.value;
		options.personalization_len = strlen(personalization_flag.value);
	}
	if (generator_is_seeded()) {
		options.seed = generator_seed()->data;
		options.seed_len = seed.len;
	}
	atexit(free_instances);
	for (size_t i = 0; i < count; i++) {
		int error = fastrand_rng_new(&instances[i], &options, message, sizeof(message));

		if (error == -EINVAL)
			fail_usage("%s", message);
		if (error)
			fail("%s", message);
	}
	buffer_clear(&seed);
	return instances;
}

struct fastrand_rng *generator_open(void)
{
	return generator_open_many(1)[0];
}

void generate_lines(item_maker *make, size_t size, const void *context)
{
	generate_counted_lines(requested_count(), make, size, context);
}

void generate_counted_lines(uint64_t count, item_maker *make, size_t size, const void *context)
{
	static struct buffer item;
	struct fastrand_rng *rng = generator_open();
	char *line = buffer_extend(&item, size);

	output_open_lines(count);
	while (count--) {
		size_t len = make(rng, line, size, context);

		line[len] = line_ending();
		output_write(line, len + 1);
		progress_add(1);
	}
}
