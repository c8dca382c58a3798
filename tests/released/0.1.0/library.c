// SPDX-License-Identifier: MIT
/* Calls every function of this release, through its headers. What it prints never varies. */
#include <fastrand_dropin.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_hex(const char *name, const uint8_t *bytes, size_t len)
{
	printf("%s ", name);
	for (size_t i = 0; i < len; i++)
		printf("%02x", bytes[i]);
	putchar('\n');
}

static void print_numbers(struct fastrand_rng *rng)
{
	const struct timespec low = { 1, 500 }, high = { 90000, 0 };
	struct timespec duration = { 0, 0 };

	printf("u32 %" PRIu32 "\n", fastrand_rng_u32(rng));
	printf("u64 %" PRIu64 "\n", fastrand_rng_u64(rng));
	printf("below %" PRIu64 "\n", fastrand_rng_below(rng, UINT64_C(3) << 62));
	printf("range_u64 %" PRIu64 "\n", fastrand_rng_range_u64(rng, 1000, 7));
	printf("range_i64 %" PRId64 "\n", fastrand_rng_range_i64(rng, INT64_MIN, INT64_MAX));
	printf("double %a\n", fastrand_rng_double(rng));
	printf("duration %d", fastrand_rng_duration(rng, &duration, &low, &high));
	printf(" %ld.%09ld\n", (long)duration.tv_sec, duration.tv_nsec);
}

static void print_texts(struct fastrand_rng *rng)
{
	struct fastrand_alphabet *alphabet;
	char text[FASTRAND_NANOID_SIZE(21)] = "0123456789";
	uint8_t uuid[FASTRAND_UUID_SIZE];

	fastrand_rng_shuffle(rng, text, 10, 1);
	printf("shuffle %s\n", text);
	fastrand_rng_uuid4(rng, uuid);
	fastrand_uuid_format(text, uuid);
	printf("uuid4 %s\n", text);
	fastrand_rng_uuid7(rng, uuid);
	print_hex("end of uuid7", uuid + 10, 6);
	printf("nanoid %zd %s\n", fastrand_rng_nanoid(rng, text, sizeof(text), NULL, 21), text);
	printf("alphabet %d\n",
	       fastrand_alphabet_new(&alphabet, "abc\xc3\xa9\xe2\x82\xac", NULL, 0));
	printf("nanoid %zd %s\n", fastrand_rng_nanoid(rng, text, sizeof(text), alphabet, 21), text);
	fastrand_alphabet_free(alphabet);
	printf("token %d %s\n", fastrand_rng_token(rng, text, FASTRAND_TOKEN_SIZE), text);
}

static void print_seeded(const char *algorithm)
{
	static uint8_t bytes[200000];
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	struct fastrand_rng *rng;

	options.algorithm = fastrand_algorithm_find(algorithm);
	options.seed = "stored";
	options.seed_len = 6;
	options.personalization = algorithm;
	options.personalization_len = strlen(algorithm);
	printf("%s %d\n", options.algorithm, fastrand_rng_new(&rng, &options, NULL, 0));
	fastrand_rng_bits(rng, bytes, 77);
	print_hex("bits", bytes, 10);
	print_numbers(rng);
	print_texts(rng);
	fastrand_rng_bytes(rng, bytes, sizeof(bytes));
	print_hex("end of bytes", bytes + sizeof(bytes) - 16, 16);
	printf("skip %d\n", fastrand_rng_skip(rng, 10000019));
	printf("generate %d\n", fastrand_rng_generate(rng, bytes, 16, NULL, 0));
	print_hex("bytes", bytes, 16);
	printf("reseed %d\n", fastrand_rng_reseed(rng, NULL, 0));
	printf("status %d", fastrand_rng_get_status(rng, &status));
	printf(" %s %zu %d\n", status.algorithm, status.size,
	       !!(status.flags & FASTRAND_STATUS_SEEDED));
	fastrand_rng_free(rng);
}

static void print_unseeded(void)
{
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	uint8_t first[16], second[16];
	char text[FASTRAND_TOKEN_SIZE] = "aa";

	fastrand_bytes(first, 16);
	fastrand_bits(second, 128);
	printf("bytes differ %d\n", memcmp(first, second, 16) != 0);
	printf("words differ %d\n", fastrand_u64() != fastrand_u32());
	printf("bounds %d %d %d %d\n", (int)fastrand_below(1), (int)fastrand_range_u64(5, 5),
	       (int)fastrand_range_i64(-5, -5), fastrand_double() < 1);
	fastrand_shuffle(text, 2, 1);
	fastrand_uuid4(first);
	fastrand_uuid7(second);
	printf("%s, versions %d %d\n", text, first[6] >> 4, second[6] >> 4);
	printf("texts %zd %d\n", fastrand_nanoid(text, 22, NULL, 21), fastrand_token(text, 26));
	printf("input %d\n", fastrand_rng_generate(NULL, first, 16, "more", 4));
	printf("reseed %d\n", fastrand_rng_reseed(NULL, "more", 4));
	printf("status %d", fastrand_get_status(&status));
	printf(" %zu %zu\n", status.size, status.buffer_size);
	printf("drop-in %zd %d %u\n", getrandom(first, 16, 0), getentropy(first, 257),
	       arc4random_uniform(1));
	printf("self-test %d, version %d\n", fastrand_selftest(NULL, NULL), !!fastrand_version());
}

int main(void)
{
	for (size_t i = 0; i < 5; i++)
		print_seeded(fastrand_algorithm_name(i));
	print_unseeded();
	return 0;
}
