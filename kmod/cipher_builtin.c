// SPDX-License-Identifier: GPL-2.0
/* The ciphers of core/ in the kernel, where vector registers must be borrowed for each call. */
#include <linux/cpufeature.h>
#include <linux/moduleparam.h>

#include "core/stack.h"
#include "cipher_builtin.h"
#include "compat.h"

static struct fr_cipher_ops vector_wrappers[FR_CIPHER_KINDS] __ro_after_init;

static bool prefer_avx512;
module_param(prefer_avx512, bool, 0444);
MODULE_PARM_DESC(prefer_avx512, "Run builtin AVX-512 code even on CPUs that it slows down");

u32 __init fr_builtin_cpu_features(void)
{
	u32 features = 0;
#ifdef CONFIG_X86_64
	bool avx = boot_cpu_has(X86_FEATURE_AVX) &&
		   cpu_has_xfeatures(XFEATURE_MASK_SSE | XFEATURE_MASK_YMM, NULL);

	if (boot_cpu_has(X86_FEATURE_AES) && boot_cpu_has(X86_FEATURE_SSSE3))
		features |= FR_CPU_AESNI;
	if (avx && boot_cpu_has(X86_FEATURE_AVX2))
		features |= FR_CPU_AVX2;
	if (avx && boot_cpu_has(X86_FEATURE_VAES))
		features |= FR_CPU_VAES;
	if (avx && boot_cpu_has(X86_FEATURE_AVX512F) && boot_cpu_has(X86_FEATURE_AVX512BW) &&
	    boot_cpu_has(X86_FEATURE_AVX512VL) && cpu_has_xfeatures(XFEATURE_MASK_AVX512, NULL))
		features |= FR_CPU_AVX512;
	/* A read would lower the clock for whatever else runs on the core. */
	if (fr_cpu_slowed_by_avx512() && !prefer_avx512)
		features &= ~FR_CPU_AVX512;
#else
	if (cpu_have_named_feature(ASIMD))
		features |= FR_CPU_NEON;
	if (cpu_have_named_feature(AES))
		features |= FR_CPU_ARM_AES;
#endif
	return features;
}

static int vector_set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	const struct fr_cipher_ops *builtin = cipher->context;
	int err;

	FR_WITH_VECTORS(err = builtin->set_key(cipher, key, key_len));
	return err;
}

static int vector_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out, size_t len)
{
	const struct fr_cipher_ops *builtin = cipher->context;
	int err;

	FR_WITH_VECTORS(err = builtin->keystream(cipher, iv, out, len));
	return err;
}

void __init fr_builtin_cipher_offer(const struct fr_builtin *builtin, struct fr_backend *backend)
{
	const struct fr_cipher_ops *ops = builtin->ops;
	struct fr_cipher_ops *wrapper = &vector_wrappers[ops->kind];

	*wrapper = *ops;
	wrapper->stack_depth += FR_WRAPPER_STACK_DEPTH;
	wrapper->set_key = vector_set_key;
	wrapper->keystream = vector_keystream;

	backend->ops = builtin->needs ? wrapper : ops;
	backend->builtin = ops;
	backend->builtin_driver = ops->name;
	backend->features = builtin->needs;
	strscpy(backend->driver, ops->name, sizeof(backend->driver));
}
