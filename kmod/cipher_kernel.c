// SPDX-License-Identifier: GPL-2.0
/*
 * The cipher interface over the kernel's "ctr(aes)" and "chacha20" skciphers. They only XOR, so
 * keystream is the encryption of the zero page. Keys are set and requests run under a local lock,
 * so a driver must never sleep, and must finish inline.
 */
#include <crypto/skcipher.h>
#include <linux/kmod.h>
#include <linux/module.h>
#include <linux/scatterlist.h>
#include <linux/slab.h>
#include <asm/simd.h>

#include "core/stack.h"
#include "cipher_builtin.h"
#include "cipher_kernel.h"
#include "compat.h"

#define CHACHA_BLOCK 64
#define NARROW_AES (FR_CPU_AESNI | FR_CPU_ARM_AES)

struct known_driver {
	const char *name;
	/* The AES instructions that it uses, where the CPU has them. */
	u32 features;
};

/*
 * No flag says whether a driver sleeps, so only those whose source has been read are used. Some are
 * flagged asynchronous on older kernels, but defer only where vector registers are unusable.
 * ctr-aes-neonbs is missing on purpose: on newer kernels its setkey allocates with GFP_KERNEL.
 */
static const struct known_driver known_drivers[] __initconst = {
	{ "ctr-aes-aesni", NARROW_AES },
	{ "ctr-aes-aesni-avx", NARROW_AES },
	{ "ctr-aes-vaes-avx2", FR_CPU_ANY_AES },
	{ "ctr-aes-vaes-avx512", FR_CPU_ANY_AES },
	{ "ctr-aes-vaes-avx10_256", FR_CPU_ANY_AES },
	{ "ctr-aes-vaes-avx10_512", FR_CPU_ANY_AES },
	{ "ctr-aes-ce", NARROW_AES },
	{ "ctr-aes-lib", NARROW_AES },
	{ "ctr-aes-neon" },
	{ "ctr(aes-aesni)", NARROW_AES },
	{ "ctr(aes-ce)", NARROW_AES },
	{ "ctr(aes-lib)", NARROW_AES },
	{ "ctr(aes-generic)" },
	{ "chacha20-simd" },
	{ "chacha20-neon" },
	{ "chacha20-lib" },
	{ "chacha20-generic" },
};

struct fr_kernel_cipher {
	/* A scatterlist cannot point at the stack or at per-CPU data, where short output goes. */
	u8 short_output[64];
	u8 iv[FR_IV_SIZE];
	struct scatterlist destination;
	struct crypto_skcipher *transform;
	struct skcipher_request *request;
};

static struct scatterlist zeros[DIV_ROUND_UP(FR_CHUNK_SIZE, PAGE_SIZE)] __ro_after_init;

static int set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	struct fr_kernel_cipher *context = cipher->context;

	return crypto_skcipher_setkey(context->transform, key, key_len);
}

static int encrypt_zeros(struct fr_kernel_cipher *context, const u8 *iv, u8 *out, size_t len)
{
	int err;

	memcpy(context->iv, iv, FR_IV_SIZE);
	sg_set_buf(&context->destination, out, len);
	skcipher_request_set_crypt(context->request, zeros, &context->destination, len,
				   context->iv);
	err = crypto_skcipher_encrypt(context->request);
	memzero_explicit(context->iv, FR_IV_SIZE);
	return err ? -EIO : 0;
}

static int keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out, size_t len)
{
	struct fr_kernel_cipher *context = cipher->context;
	int err;

	if (WARN_ON_ONCE(len > FR_CHUNK_SIZE || !may_use_simd()))
		return -EIO;
	if (len > sizeof(context->short_output))
		return encrypt_zeros(context, iv, out, len);

	err = encrypt_zeros(context, iv, context->short_output, round_up(len, 16));
	memcpy(out, context->short_output, len);
	memzero_explicit(context->short_output, sizeof(context->short_output));
	return err;
}

/*
 * arm64's ChaCha20 works in strides that do not divide a page. Across a page boundary the crypto
 * API would allocate a bounce buffer, and free it with keystream in it.
 */
static int keystream_by_page(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out, size_t len)
{
	u8 next_iv[FR_IV_SIZE];
	int err = 0;

	memcpy(next_iv, iv, FR_IV_SIZE);
	for (size_t done = 0; done < len && !err; done += PAGE_SIZE) {
		fr_store_le32(next_iv, fr_load_le32(iv) + done / CHACHA_BLOCK);
		err = keystream(cipher, next_iv, out + done, fr_min(len - done, PAGE_SIZE));
	}
	return err;
}

/* The drivers leave keys and keystream on the stack, at a depth that is theirs to change. */
static const struct fr_cipher_ops kernel_ciphers[] = {
	[FR_CIPHER_AES] = { "ctr(aes)", FR_CIPHER_AES, FR_MAX_STACK_DEPTH, set_key, keystream },
	[FR_CIPHER_CHACHA20] = { "chacha20", FR_CIPHER_CHACHA20, FR_MAX_STACK_DEPTH, set_key,
				 IS_ENABLED(CONFIG_ARM64) ? keystream_by_page : keystream },
};

struct fr_kernel_cipher *fr_kernel_cipher_alloc(const char *driver)
{
	struct crypto_skcipher *transform = crypto_alloc_skcipher(driver, 0, 0);
	struct skcipher_request *request;
	struct fr_kernel_cipher *context;

	if (IS_ERR(transform))
		return ERR_CAST(transform);
	context = kzalloc(sizeof(*context), GFP_KERNEL);
	request = skcipher_request_alloc(transform, GFP_KERNEL);
	if (!context || !request) {
		skcipher_request_free(request);
		kfree(context);
		crypto_free_skcipher(transform);
		return ERR_PTR(-ENOMEM);
	}
	skcipher_request_set_callback(request, 0, NULL, NULL);
	sg_init_table(&context->destination, 1);
	context->transform = transform;
	context->request = request;
	return context;
}

void fr_kernel_cipher_free(struct fr_kernel_cipher *context)
{
	skcipher_request_free(context->request);
	crypto_free_skcipher(context->transform);
	kfree_sensitive(context);
}

static const struct known_driver *__init look_up_driver(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_drivers); i++)
		if (!strcmp(name, known_drivers[i].name))
			return &known_drivers[i];
	return NULL;
}

/* Names the best driver for @name without @unwanted's flags. -EOPNOTSUPP for an offload engine. */
static int __init name_best_driver(struct fr_backend *backend, const char *name, u32 unwanted)
{
	struct crypto_skcipher *transform = crypto_alloc_skcipher(name, 0, unwanted);
	bool asynchronous;

	if (IS_ERR(transform))
		return PTR_ERR(transform);
	strscpy(backend->driver, crypto_skcipher_driver_name(transform), sizeof(backend->driver));
	asynchronous = crypto_skcipher_tfm(transform)->__crt_alg->cra_flags & CRYPTO_ALG_ASYNC;
	crypto_free_skcipher(transform);
	if (asynchronous && !look_up_driver(backend->driver)) {
		pr_info("passing over %s, an offload engine\n", backend->driver);
		return -EOPNOTSUPP;
	}
	return 0;
}

static int __init name_best_cpu_driver(struct fr_backend *backend, const struct fr_cipher_ops *ops)
{
	/* Not CRYPTO_ALG_ASYNC at first: on x86 that gives a template that works block by block. */
	int err = name_best_driver(backend, ops->name, CRYPTO_ALG_KERN_DRIVER_ONLY);

	if (err != -EOPNOTSUPP)
		return err;
	if (ops->kind == FR_CIPHER_AES && !name_best_driver(backend, "ctr-aes-aesni", 0))
		return 0;
	return name_best_driver(backend, ops->name, CRYPTO_ALG_KERN_DRIVER_ONLY | CRYPTO_ALG_ASYNC);
}

int __init fr_kernel_cipher_find(struct fr_backend *backend)
{
	const struct fr_cipher_ops *ops = &kernel_ciphers[backend->algorithm->cipher];
	int err = name_best_cpu_driver(backend, ops);
	const struct known_driver *known;

	/* These say nothing about the kernel's drivers, and another load may go better. */
	if (err == -ENOMEM || err == -EINTR)
		return err;
	if (err) {
		pr_notice("the kernel has no usable %s (error %d)\n", ops->name, err);
		return -ENOENT;
	}
	known = look_up_driver(backend->driver);
	if (!known) {
		pr_notice("passing over %s, which may sleep\n", backend->driver);
		return -ENOENT;
	}
	backend->ops = ops;
	backend->features = known->features & fr_builtin_cpu_features();
	return 0;
}

void __init fr_kernel_ciphers_init(void)
{
	char names[] = FR_DRIVER_MODULES, *rest = names;

	/* The soft dependency serves modprobe; this serves insmod. */
	while (rest)
		request_module("%s", strsep(&rest, " "));

	sg_init_table(zeros, ARRAY_SIZE(zeros));
	for (size_t i = 0; i < ARRAY_SIZE(zeros); i++)
		sg_set_page(&zeros[i], ZERO_PAGE(0), PAGE_SIZE, 0);
}

/* modprobe heeds only a module's first softdep, so this one names the driver for clone.c too. */
MODULE_SOFTDEP("pre: " FR_DRIVER_MODULES " vmgenid");
