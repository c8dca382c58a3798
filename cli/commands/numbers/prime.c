// SPDX-License-Identifier: MIT
/*
 * Every candidate is a fresh draw, so all primes of a size are equally likely; stepping up from
 * one draw would favour those after long gaps. GMP only says which candidates are prime, so a
 * seeded result does not depend on its version.
 */
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "cli/buffer.h"
#include "cli/generator.h"
#include "cli/lazy.h"
#include "cli/message.h"

#define GMP(function) LAZY("libgmp.so.10", "libgmp10", function)

#define MAX_BITS 65536
/* From GMP 6.2, Baillie-PSW and 16 rounds of Miller-Rabin; before that, 40 rounds. */
#define PRIMALITY_REPS 40
/* GMP keeps temporary numbers of up to 32 KiB each on the stack. */
#define GMP_STACK_USE ((size_t)256 << 10)
/* Finding the next prime takes long enough for a reader to want the last one first. */
#define FLUSH_FROM_BITS 512

static struct flag hex_flag = { "hex", 0, NULL, "Print in hexadecimal", NULL };
static struct buffer drawn;

static void *allocate(size_t size)
{
	void *memory = malloc(size);

	if (!memory)
		fail("out of memory");
	return memory;
}

static void wipe_and_free(void *memory, size_t size)
{
	explicit_bzero(memory, size);
	free(memory);
}

static void *reallocate(void *old, size_t old_size, size_t new_size)
{
	void *memory = memcpy(allocate(new_size), old, old_size < new_size ? old_size : new_size);

	wipe_and_free(old, old_size);
	return memory;
}

static __attribute__((noinline)) void wipe_stack(void)
{
	uint8_t below[GMP_STACK_USE];

	explicit_bzero(below, sizeof(below));
}

static void draw_candidate(struct fastrand_rng *rng, mpz_t candidate, size_t bits)
{
	fastrand_rng_bytes(rng, drawn.data, drawn.len);
	GMP(mpz_import)(candidate, drawn.len, 1, 1, 0, 0, drawn.data);
	GMP(mpz_tdiv_q_2exp)(candidate, candidate, 8 * drawn.len - bits);
	GMP(mpz_setbit)(candidate, bits - 1);
	/* Two bits is the one size that has an even prime. */
	if (bits > 2)
		GMP(mpz_setbit)(candidate, 0);
}

static size_t make_prime(struct fastrand_rng *rng, char *out, size_t size, const void *context)
{
	size_t bits = *(const size_t *)context;
	mpz_t candidate;

	(void)size;
	if (bits >= FLUSH_FROM_BITS)
		output_flush();
	GMP(mpz_init)(candidate);
	do {
		draw_candidate(rng, candidate, bits);
		progress_add(0);
	} while (!GMP(mpz_probab_prime_p)(candidate, PRIMALITY_REPS));
	GMP(mpz_get_str)(out, hex_flag.value ? 16 : 10, candidate);
	GMP(mpz_clear)(candidate);
	return strlen(out);
}

static void run_prime(char *const operands[])
{
	size_t bits = (size_t)size_argument("number of bits", operands[0], 2, MAX_BITS);

	GMP(mp_set_memory_functions)(allocate, reallocate, wipe_and_free);
	atexit(wipe_stack);
	buffer_extend(&drawn, (bits + 7) / 8);
	/* A digit holds over three bits. GMP asks for room for a spare digit, a sign and a NUL. */
	generate_lines(make_prime, bits / 3 + 4, &bits);
}

const struct command prime_command = {
	.name = "prime",
	.operands = " BITS",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Print primes of an exact size",
	.details =
		"BITS is from 2 to 65,536. The highest bit is set, and every prime of that size\n"
		"is equally likely.\n",
	.examples = "  fastrand prime 64 -n 3\n"
		    "  fastrand prime 1024 --hex\n",
	.flags = FLAGS(&hex_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_prime,
};
