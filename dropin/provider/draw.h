/* SPDX-License-Identifier: MIT */
/* The provider's use of the library. Each int is 0 or a negative errno. */
#ifndef PROVIDER_DRAW_H
#define PROVIDER_DRAW_H

#include <stddef.h>

/* The arguments of EVP_RAND_generate(). */
struct request {
	unsigned char *out;
	size_t len;
	unsigned int strength;
	int prediction_resistance;
	const unsigned char *additional;
	size_t additional_len;
};

/* Call it once, at load. */
void draw_watch_forks(void);
unsigned int generator_strength(void);
int check_strength(unsigned int strength);
int draw_bytes(const struct request *request);
/* Reseeds from the kernel and @input: this thread's generator now, and every other before it draws. */
int reseed_every_thread(const void *input, size_t len);
unsigned int reseed_count(void);

#endif
