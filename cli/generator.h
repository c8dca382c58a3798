/* SPDX-License-Identifier: MIT */
/* The options that every generating subcommand takes, and library instances made from them. */
#ifndef CLI_GENERATOR_H
#define CLI_GENERATOR_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/buffer.h"
#include "cli/command.h"
#include "cli/output.h"
#include "fastrand.h"

#define MAX_GENERATORS 256

extern struct flag count_flag, algorithm_flag, personalization_flag, seed_flag, seed_hex_flag,
	seed_file_flag;

#define GENERATOR_FLAGS                                                                   \
	&output_flag, &algorithm_flag, &personalization_flag, &seed_flag, &seed_hex_flag, \
		&seed_file_flag, &quiet_flag

/* What -n says, or 1. */
uint64_t requested_count(void);
/* What -a says, or NULL. An unknown name is wrong usage. */
const char *requested_algorithm(void);

bool generator_is_seeded(void);
/* The seed that the options give, for use before the generator is opened. */
const struct buffer *generator_seed(void);
/*
 * Makes instances that last until exit, and wipes the seed, so only one call is possible. Seeded
 * instances all give the same stream.
 */
struct fastrand_rng *const *generator_open_many(size_t count);
struct fastrand_rng *generator_open(void);

/* Writes one item of at most @size - 1 bytes, and returns its length. */
typedef size_t item_maker(struct fastrand_rng *rng, char *out, size_t size, const void *context);
/* Opens the generator and the output, and prints as many items as -n asks for, one a line. */
void generate_lines(item_maker *make, size_t size, const void *context);
/* The same for @count items. The highest count there is stands for no end. */
void generate_counted_lines(uint64_t count, item_maker *make, size_t size, const void *context);

#endif
