/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_BACKEND_H
#define FR_BACKEND_H

#include <linux/crypto.h>
#include <linux/sizes.h>

#include "core/choice.h"

/* The longest request the module makes, and so the most output made with preemption off. */
#define FR_CHUNK_SIZE SZ_16K

/* The code chosen to run one kind of cipher. */
struct fr_backend {
	/* NULL if this kind is not offered. */
	const struct fr_algorithm *algorithm;
	const struct fr_cipher_ops *ops;
	/* The builtin cipher that @ops runs, or NULL for one of the kernel's. */
	const struct fr_cipher_ops *builtin;
	char driver[CRYPTO_MAX_ALG_NAME];
	/* What backend=builtin runs, or would run. */
	const char *builtin_driver;
	/* The fr_cpu_feature bits that it runs on. Of a driver, only those for AES are known. */
	u32 features;
};

extern struct fr_backend fr_backends[FR_CIPHER_KINDS];
/* What /dev/fastrand runs. */
extern enum fr_cipher_kind fr_default_kind;

/* Chooses and self-tests a cipher of each kind. */
int fr_backends_init(void);

/*
 * Runs the known-answer test on a generator of its own, and logs a failure. May sleep. Returns 0,
 * -EBADMSG for a wrong answer, or the error that kept the test from running.
 */
int fr_backend_selftest(const struct fr_backend *backend);

/* Logs a warning, once, if using this kind risks a timing leak. */
void fr_backend_note_use(enum fr_cipher_kind kind);

/*
 * Gives an unseeded generator a cipher of its own. Output longer than 64 bytes must then go to
 * kmalloc memory, in requests of at most FR_CHUNK_SIZE, from a task.
 */
int fr_backend_attach(const struct fr_backend *backend, struct fr_generator *gen);
/* Wipes the generator and frees its cipher. Does nothing to a zeroed one. */
void fr_backend_detach(const struct fr_backend *backend, struct fr_generator *gen);

#endif
