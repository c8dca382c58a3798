// SPDX-License-Identifier: GPL-2.0
/* Which code runs each kind of cipher. Nothing is chosen that has not passed its self-test. */
#include <linux/fips.h>
#include <linux/slab.h>

#include "core/selftest.h"
#include "backend.h"
#include "cipher_builtin.h"
#include "cipher_kernel.h"
#include "params.h"

struct fr_backend fr_backends[FR_CIPHER_KINDS] __ro_after_init;
enum fr_cipher_kind fr_default_kind __ro_after_init;

int fr_backend_attach(const struct fr_backend *backend, struct fr_generator *gen)
{
	void *context = backend->builtin ? (void *)backend->builtin :
					   fr_kernel_cipher_alloc(backend->driver);

	if (IS_ERR(context))
		return PTR_ERR(context);
	fr_generator_init(gen, backend->algorithm, backend->ops, context);
	return 0;
}

void fr_backend_detach(const struct fr_backend *backend, struct fr_generator *gen)
{
	if (!gen->algorithm)
		return;
	fr_generator_wipe(gen);
	if (!backend->builtin)
		fr_kernel_cipher_free(gen->cipher.context);
	gen->algorithm = NULL;
}

void fr_backend_note_use(enum fr_cipher_kind kind)
{
	const struct fr_backend *backend = &fr_backends[kind];

	if (kind == FR_CIPHER_AES && !backend->builtin && !(backend->features & FR_CPU_ANY_AES))
		pr_warn_once(
			"%s runs without AES instructions and may leak its key through timing\n",
			backend->driver);
}

int fr_backend_selftest(const struct fr_backend *backend)
{
	u8 *scratch = kmalloc(FR_SELFTEST_SCRATCH, GFP_KERNEL);
	struct fr_generator gen;
	int err = scratch ? fr_backend_attach(backend, &gen) : -ENOMEM;

	if (!err) {
		err = fr_selftest(&gen, scratch);
		fr_backend_detach(backend, &gen);
	}
	kfree(scratch);
	if (err)
		pr_err("self-test of %s on %s failed: %s (error %d)\n", backend->algorithm->name,
		       backend->driver, err == -EBADMSG ? "wrong answer" : "it could not run", err);
	return err;
}

static int __init try_builtin(const struct fr_builtin *builtin, void *backend)
{
	fr_builtin_cipher_offer(builtin, backend);
	return fr_backend_selftest(backend);
}

/* Replaces the builtin cipher by the kernel's, if the kernel has one that is safe and right. */
static int __init prefer_kernel_cipher(struct fr_backend *backend)
{
	struct fr_backend candidate = { .algorithm = backend->algorithm,
					.builtin_driver = backend->builtin_driver };
	int err = fr_kernel_cipher_find(&candidate) ?: fr_backend_selftest(&candidate);

	if (err == -ENOENT || fr_is_passed_over(err)) {
		pr_notice("%s will run on the builtin %s instead\n", backend->algorithm->name,
			  backend->driver);
		return 0;
	}
	if (!err)
		*backend = candidate;
	return err;
}

static int __init choose(enum fr_algorithm_id usual)
{
	enum fr_cipher_kind kind = fr_algorithms[usual].cipher;
	const struct fr_algorithm *asked = fr_params.algorithm;
	struct fr_backend *backend = &fr_backends[kind];
	int err;

	backend->algorithm = asked && asked->cipher == kind ? asked : &fr_algorithms[usual];
	err = fr_choose_builtin(kind, fr_builtin_cpu_features(), try_builtin, backend);
	if (err || fr_params.builtin_backend || kind == FR_CIPHER_BLAKE3)
		return err;
	return prefer_kernel_cipher(backend);
}

int __init fr_backends_init(void)
{
	const struct fr_algorithm *asked = fr_params.algorithm;
	int err;

	if (fips_enabled && asked && asked->cipher != FR_CIPHER_AES) {
		pr_err("algorithm=%s is refused: with fips=1 only AES is offered\n", asked->name);
		return -EINVAL;
	}
	if (!fr_params.builtin_backend)
		fr_kernel_ciphers_init();
	err = choose(FR_AES256);
	if (!err && !fips_enabled)
		err = choose(FR_CHACHA20) ?: choose(FR_BLAKE3);
	if (err)
		return err;

	if (!asked)
		asked = fr_algorithm_by_rule(fr_params.rule, fr_backends[FR_CIPHER_AES].features,
					     fr_backends[FR_CIPHER_BLAKE3].features, fips_enabled);
	fr_default_kind = asked->cipher;
	fr_backend_note_use(fr_default_kind);
	return 0;
}
