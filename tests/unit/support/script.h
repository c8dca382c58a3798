/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A few steps on a fresh generator. The same scripts run natively and, by an ioctl of the test
 * build, inside the module on its own ciphers.
 */
#ifndef TESTS_SCRIPT_H
#define TESTS_SCRIPT_H

#include "core/choice.h"
#include "core/construction.h"

#define SCRIPT_MAX_STEPS 6
#define SCRIPT_MAX_INPUT 128
#define SCRIPT_MAX_OUTPUT 16384

/* The inputs of each step, in order. */
enum step_kind {
	STEP_INSTANTIATE, /* entropy, nonce, personalization */
	STEP_RESEED, /* entropy, additional input */
	STEP_GENERATE, /* additional input */
	STEP_KEYSTREAM, /* key, IV */
};

struct step {
	u32 kind;
	u32 out_len;
	u32 len[3];
	u8 in[3][SCRIPT_MAX_INPUT];
};

struct script {
	u32 algorithm;
	u32 without_df;
	u32 count;
	struct step steps[SCRIPT_MAX_STEPS];
};

static inline struct fr_span step_input(const struct step *step, int index)
{
	return (struct fr_span){ step->in[index], step->len[index] };
}

static inline int step_run(const struct step *step, struct fr_generator *gen, u8 *out)
{
	int err;

	switch (step->kind) {
	case STEP_INSTANTIATE:
		return fr_generator_instantiate(gen, step_input(step, 0), step_input(step, 1),
						step_input(step, 2));
	case STEP_RESEED:
		return fr_generator_reseed(gen, step_input(step, 0), step_input(step, 1));
	case STEP_GENERATE:
		return fr_generator_generate(gen, out, step->out_len, step_input(step, 0));
	default:
		err = fr_cipher_set_key(&gen->cipher, step->in[0], step->len[0]);
		return err ? err :
			     fr_cipher_keystream(&gen->cipher, step->in[1], out, step->out_len);
	}
}

/* @gen is bound to a cipher of the right kind. Each step's output overwrites the last. */
static inline int script_run(const struct script *script, struct fr_generator *gen, u8 *out)
{
	const struct fr_algorithm *bound = gen->algorithm;
	struct fr_algorithm algorithm = fr_algorithms[script->algorithm];
	int err = 0;

	if (script->without_df)
		algorithm.construction = &fr_ctr_drbg_no_df;
	gen->algorithm = &algorithm;
	for (u32 i = 0; i < script->count && !err; i++)
		err = step_run(&script->steps[i], gen, out);
	gen->algorithm = bound;
	return err;
}

#ifndef __KERNEL__
/* Runs a script on the code under test, or fails the case. Each program links one definition. */
void subject_run(const struct script *script, u8 out[SCRIPT_MAX_OUTPUT]);

static inline struct step *script_add(struct script *script, enum step_kind kind, size_t out_len)
{
	struct step *step = &script->steps[script->count++];

	*step = (struct step){ .kind = kind, .out_len = (u32)out_len };
	return step;
}
#endif

#endif
