/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_CIPHER_KERNEL_H
#define FR_CIPHER_KERNEL_H

#include "backend.h"

struct fr_kernel_cipher;

/* Loads the fast drivers, so that a slow one is not bound for good early in boot. */
void fr_kernel_ciphers_init(void);

/*
 * Fills in the best driver that runs the backend's algorithm on the CPU. If there is none, or it is
 * not known never to sleep, logs why and returns -ENOENT.
 */
int fr_kernel_cipher_find(struct fr_backend *backend);

/* The context for a backend's ops: one transform. Returns an ERR_PTR on failure. */
struct fr_kernel_cipher *fr_kernel_cipher_alloc(const char *driver);
void fr_kernel_cipher_free(struct fr_kernel_cipher *cipher);

#endif
