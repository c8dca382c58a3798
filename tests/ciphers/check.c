// SPDX-License-Identifier: MIT
/*
 * check                         lists the implementations, and whether this CPU runs them
 * check IMPLEMENTATION CHECK    runs one of the checks below
 * check IMPLEMENTATION answer   answers requests on standard input
 */
#include "check.h"
#include "core/selftest.h"

#define MAX_FIELD (128 << 10)

const struct fr_builtin *portable_twin(const struct fr_builtin *builtin)
{
	const struct fr_builtin *twin = builtin;

	while (twin->needs || twin->ops->kind != builtin->ops->kind)
		twin++;
	return twin;
}

void fill(u8 *out, size_t len, u32 seed)
{
	for (size_t i = 0; i < len; i++) {
		seed = seed * 1664525 + 1013904223;
		out[i] = (u8)((seed ^ seed >> 15) * 0x2c1b3c6d >> 24);
	}
}

static void check_selftest(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	u8 scratch[FR_SELFTEST_SCRATCH];
	struct fr_generator gen;

	fr_generator_init(&gen, algorithm, builtin->ops, NULL);
	if (fr_selftest(&gen, scratch))
		errx(1, "%s fails its self-test", algorithm->name);
}

static struct fr_span read_field(u8 buffer[MAX_FIELD], size_t len)
{
	if (len >= MAX_FIELD || fread(buffer, 1, len, stdin) != len)
		errx(2, "bad request");
	buffer[len] = 0;
	return (struct fr_span){ buffer, len };
}

/* A request is the line "MODE KEY-LENGTH INPUT-LENGTH OUTPUT-LENGTH", then the key and input. */
static void answer(const struct fr_builtin *builtin)
{
	static u8 key[MAX_FIELD], data[MAX_FIELD], out[MAX_FIELD];
	struct fr_cipher cipher = { .ops = builtin->ops };
	size_t key_len, input_len, len;
	char mode[16];

	while (scanf("%15s %zu %zu %zu%*c", mode, &key_len, &input_len, &len) == 4) {
		struct fr_span input;

		read_field(key, key_len);
		input = read_field(data, input_len);
		len = fr_min(len, sizeof(out));
		if (strcmp(mode, "hash") == 0)
			fr_blake3_hash(&input, 1, out, len);
		else if (strcmp(mode, "keyed_hash") == 0)
			fr_blake3_keyed(key, &input, 1, out, len);
		else if (strcmp(mode, "derive_key") == 0)
			fr_blake3_derive_key((char *)key, &input, 1, out, len);
		else if (fr_cipher_set_key(&cipher, key, key_len) ||
			 fr_cipher_keystream(&cipher, data, out, len))
			errx(1, "the cipher failed");
		fwrite(out, 1, len, stdout);
	}
}

static check_fn *find_check(const char *name)
{
	static const struct {
		const char *name;
		check_fn *run;
	} checks[] = {
		{ "selftest", check_selftest },
		{ "lengths", check_lengths },
		{ "all-lengths-at-all-alignments", check_all_lengths_at_all_alignments },
		{ "carries", check_carries },
		{ "hashing", check_hashing },
		{ "residue", check_residue },
		{ "generator-residue", check_generator_residue },
		{ "old-key", check_old_key },
		{ "constant-time", check_constant_time },
		{ "write-only", check_write_only },
	};

	for (size_t i = 0; i < FR_ARRAY_SIZE(checks); i++)
		if (strcmp(name, checks[i].name) == 0)
			return checks[i].run;
	errx(2, "no check is called %s", name);
}

int main(int argc, char **argv)
{
	const struct fr_builtin *builtin = fr_builtins;

	if (argc != 3) {
		for (; builtin->ops; builtin++)
			printf("%s %s\n", builtin->ops->name,
			       fr_builtin_runs_on(builtin, fr_cpu_features()) ? "yes" : "no");
		return 0;
	}
	while (builtin->ops && strcmp(builtin->ops->name, argv[1]) != 0)
		builtin++;
	if (!builtin->ops)
		errx(2, "no implementation is called %s", argv[1]);
	if (strcmp(argv[2], "answer") == 0) {
		answer(builtin);
		return 0;
	}
	for (size_t i = 0; i < FR_ALGORITHMS; i++) {
		if (fr_algorithms[i].cipher == builtin->ops->kind) {
			find_check(argv[2])(builtin, &fr_algorithms[i]);
			printf("%s passed\n", fr_algorithms[i].name);
		}
	}
	return 0;
}
