// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "choice.h"
#include "construction.h"

FR_DATA const struct fr_algorithm fr_algorithms[FR_ALGORITHMS] = {
	[FR_AES128] = { "aes128", &fr_ctr_drbg, FR_CIPHER_AES, 16 },
	[FR_AES192] = { "aes192", &fr_ctr_drbg, FR_CIPHER_AES, 24 },
	[FR_AES256] = { "aes256", &fr_ctr_drbg, FR_CIPHER_AES, 32 },
	[FR_CHACHA20] = { "chacha20", &fr_key_erasure, FR_CIPHER_CHACHA20, 32 },
	[FR_BLAKE3] = { "blake3", &fr_key_erasure, FR_CIPHER_BLAKE3, 32 },
};

FR_DATA const char *const fr_rule_names[FR_NO_RULE] = {
	[FR_RULE_AUTO] = "auto",
	[FR_RULE_FASTEST] = "fastest",
};

static bool name_matches(const char *typed, const char *name)
{
	for (; *typed; typed++) {
		int letter = *typed >= 'A' && *typed <= 'Z' ? *typed - 'A' + 'a' : *typed;

		if (letter != '-' && letter != '_' && letter != *name++)
			return false;
	}
	return !*name;
}

const struct fr_algorithm *fr_algorithm_find(const char *name)
{
	for (size_t i = 0; i < FR_ALGORITHMS; i++)
		if (name_matches(name, fr_algorithms[i].name))
			return &fr_algorithms[i];
	return NULL;
}

enum fr_rule fr_rule_find(const char *name)
{
	enum fr_rule rule = FR_RULE_AUTO;

	while (rule != FR_NO_RULE && !name_matches(name, fr_rule_names[rule]))
		rule++;
	return rule;
}

/* No rule trades strength for speed: each gives a 256-bit key. */
const struct fr_algorithm *fr_algorithm_by_rule(enum fr_rule rule, u32 aes_features,
						u32 blake3_features, bool fips_mode)
{
	bool has_instructions = aes_features & FR_CPU_ANY_AES;
	bool is_outrun = blake3_features & FR_CPU_AVX512 && !(aes_features & FR_CPU_VAES);

	if (fips_mode)
		return &fr_algorithms[FR_AES256];
	if (rule == FR_RULE_FASTEST)
		return &fr_algorithms[has_instructions && !is_outrun ? FR_AES256 : FR_BLAKE3];
	return &fr_algorithms[has_instructions ? FR_AES256 : FR_CHACHA20];
}

int fr_choose_builtin(enum fr_cipher_kind kind, u32 cpu_features, fr_builtin_check *test,
		      void *context)
{
	int err = -ENOENT;

	for (const struct fr_builtin *builtin = fr_builtins; builtin->ops; builtin++) {
		if (builtin->ops->kind != kind || !fr_builtin_runs_on(builtin, cpu_features))
			continue;
		err = test(builtin, context);
		if (!fr_is_passed_over(err))
			break;
	}
	return err;
}
