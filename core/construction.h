/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What generator.c asks of a construction. It checks the arguments and wipes the stack. */
#ifndef FR_CONSTRUCTION_H
#define FR_CONSTRUCTION_H

#include "generator.h"

/* Each operation ends with the generator's new key set in its cipher. */
struct fr_construction {
	/* Starts from an all-zero key and V. */
	int (*instantiate)(struct fr_generator *gen, struct fr_span entropy, struct fr_span nonce,
			   struct fr_span personalization);
	int (*reseed)(struct fr_generator *gen, struct fr_span entropy, struct fr_span additional);
	int (*generate)(struct fr_generator *gen, u8 *out, size_t len, struct fr_span additional);
	/* Moves past @len bytes of the coming request. NULL if its length leaves no trace. */
	void (*pass_output)(struct fr_generator *gen, size_t len);
};

FR_EXTERN const struct fr_construction fr_ctr_drbg;
/* Only for checking against NIST's vectors: it needs full-entropy input of exactly seedlen. */
FR_EXTERN const struct fr_construction fr_ctr_drbg_no_df;
FR_EXTERN const struct fr_construction fr_key_erasure;

#endif
