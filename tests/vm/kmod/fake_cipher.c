// SPDX-License-Identifier: GPL-2.0
/* A "ctr(aes)" driver that outranks the real ones and misbehaves as its parameters say. */
#include <crypto/internal/skcipher.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/scatterlist.h>

#include "core/builtin.h"

/* The module runs only drivers that it knows by name. Only Linux 6.15 has a real one of this name. */
static char *name = "ctr-aes-vaes-avx10_256";
module_param(name, charp, 0444);

static bool offload, sleeping, wrong, failing;
module_param(sleeping, bool, 0444);
module_param(offload, bool, 0444);
module_param(wrong, bool, 0644);
module_param(failing, bool, 0644);

/* Nothing is exported from the module under test, so this has its own copy. */
extern const struct fr_cipher_ops fr_aes_portable;

static int set_key(struct crypto_skcipher *transform, const u8 *key, unsigned int len)
{
	if (sleeping)
		msleep(1);
	return fr_aes_portable.set_key(crypto_skcipher_ctx(transform), key, len);
}

/* The source is taken to be zeros, and the destination to be in one piece. */
static int encrypt(struct skcipher_request *request)
{
	u8 *out = sg_virt(request->dst);

	if (failing || offload)
		return -EBUSY;
	fr_aes_portable.keystream(crypto_skcipher_ctx(crypto_skcipher_reqtfm(request)), request->iv,
				  out, request->cryptlen);
	if (wrong && request->cryptlen > 1024)
		out[1024] ^= 1;
	return 0;
}

static struct skcipher_alg driver = {
	.base = { .cra_name = "ctr(aes)",
		  .cra_priority = 10000,
		  .cra_blocksize = 1,
		  .cra_ctxsize = sizeof(struct fr_cipher),
		  .cra_module = THIS_MODULE },
	.min_keysize = 16,
	.max_keysize = 32,
	.ivsize = 16,
	.setkey = set_key,
	.encrypt = encrypt,
	.decrypt = encrypt,
};

static int __init fake_init(void)
{
	strscpy(driver.base.cra_driver_name, name, sizeof(driver.base.cra_driver_name));
	if (offload)
		driver.base.cra_flags = CRYPTO_ALG_ASYNC;
	return crypto_register_skcipher(&driver);
}

static void __exit fake_exit(void)
{
	crypto_unregister_skcipher(&driver);
}

module_init(fake_init);
module_exit(fake_exit);
MODULE_DESCRIPTION("A faulty cipher for fastrand's tests");
MODULE_LICENSE("GPL");
