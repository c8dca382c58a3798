/* SPDX-License-Identifier: MIT */
/* A checker that needs libc alone, so that it also runs under qemu-user and valgrind. */
#ifndef TESTS_CIPHERS_CHECK_H
#define TESTS_CIPHERS_CHECK_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/blake3.h"
#include "core/choice.h"

/* Runs once for each algorithm that the implementation serves, and exits if it finds a fault. */
typedef void check_fn(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm);

check_fn check_lengths, check_all_lengths_at_all_alignments, check_carries, check_hashing;
check_fn check_residue, check_generator_residue, check_old_key, check_constant_time,
	check_write_only;

const struct fr_builtin *portable_twin(const struct fr_builtin *builtin);

/* The same bytes for the same @seed. */
void fill(u8 *out, size_t len, u32 seed);

#endif
