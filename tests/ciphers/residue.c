// SPDX-License-Identifier: MIT
/*
 * What an operation leaves behind. It runs twice from the same registers and stack, with different
 * secrets. Whatever then differs depends on a secret, in whichever form the cipher held it.
 */
#include <alloca.h>

#include "check.h"
#include "core/scrub.h"
#include "core/stack.h"

#define STACK_SIZE (64 << 10)
#define MESSAGE_LEN (130 << 10)

static struct snapshot {
	_Alignas(64) u8 registers[4096];
	u8 stack[STACK_SIZE];
} after, first;
static _Alignas(64) u8 initial_registers[sizeof(after.registers)];

/* Static, so that both runs pass the same addresses. */
static struct fr_cipher cipher;
static struct fr_generator generator;
static u8 key[FR_MAX_KEY_SIZE], iv[FR_IV_SIZE], message[MESSAGE_LEN], out[4096];
static size_t key_len, len;
/* Which secrets to use. In a register, it would differ between runs where a callee saves it. */
static volatile u32 secret;

enum operation {
	SET_KEY,
	KEYSTREAM,
	REQUEST,
	RESEED,
	HASH
};

#if defined(__x86_64__) || defined(__i386__)
/* SSE, AVX and the three parts of AVX-512, as far as the system has them. */
#define XSAVE(op, area) __asm__ __volatile__(op " %0" : "+m"(area) : "a"(0xe6), "d"(0) : "memory")
#define FXSAVE(op, area) __asm__ __volatile__(op " %0" : "+m"(area) : : "memory")
#define SAVE_REGISTERS(area)                       \
	do {                                       \
		if (__builtin_cpu_supports("avx")) \
			XSAVE("xsave", area);      \
		else                               \
			FXSAVE("fxsave", area);    \
	} while (0)
#define LOAD_REGISTERS(area)                       \
	do {                                       \
		if (__builtin_cpu_supports("avx")) \
			XSAVE("xrstor", area);     \
		else                               \
			FXSAVE("fxrstor", area);   \
	} while (0)
#ifdef __i386__
#define READ_STACK_POINTER "mov %%esp, %0"
#else
#define READ_STACK_POINTER "mov %%rsp, %0"
#endif
#else
#define EACH_Q(op, area)                                                            \
	__asm__ __volatile__(FR_FOR_REGISTERS(FR_NUMBERS_0_15 "," FR_NUMBERS_16_31, \
					      op " q\\n, [%0, #16 * \\n]")          \
			     :                                                      \
			     : "r"(area)                                            \
			     : "memory")
#define SAVE_REGISTERS(area) EACH_Q("str", area)
#define LOAD_REGISTERS(area) EACH_Q("ldr", area)
#define READ_STACK_POINTER "mov %0, sp"
#endif

/* It calls nothing but the operation, since any other call would write to the stack. */
static FR_NOINLINE void observe(enum operation operation)
{
	static struct fr_span span = { message, 0 };
	volatile u64 *stack;

	span.len = len;
	__asm__ __volatile__(READ_STACK_POINTER : "=r"(stack));
	stack -= STACK_SIZE / 8;
	for (size_t i = 0; i < STACK_SIZE / 8; i++)
		stack[i] = 0;
	LOAD_REGISTERS(initial_registers);
	if (operation == SET_KEY)
		cipher.ops->set_key(&cipher, key, key_len);
	else if (operation == KEYSTREAM)
		cipher.ops->keystream(&cipher, iv, out, len);
	else if (operation == REQUEST)
		fr_generator_generate(&generator, out, len, FR_NO_INPUT);
	else if (operation == RESEED)
		fr_generator_reseed(&generator, (struct fr_span){ key, len }, FR_NO_INPUT);
	else
		fr_blake3_keyed(key, &span, 1, out, sizeof(out));
	SAVE_REGISTERS(after.registers);
	for (size_t i = 0; i < STACK_SIZE / 8; i++)
		fr_store_le64(after.stack + 8 * i, stack[i]);
}

static FR_NOINLINE void run(enum operation operation, size_t misalignment)
{
	volatile u8 *padding = alloca(misalignment + 1);
	const struct fr_span entropy = { key, sizeof(key) };

	fill(key, sizeof(key), secret);
	fill(iv, cipher.ops->kind == FR_CIPHER_AES ? sizeof(iv) : 0, ~secret);
	fill(message, operation == HASH ? len : 0, secret + 7);
	fr_cipher_set_key(&cipher, key, key_len);
	if (generator.algorithm &&
	    fr_generator_instantiate(&generator, entropy, FR_NO_INPUT, FR_NO_INPUT))
		errx(1, "cannot seed the generator");
	observe(operation);
	*padding = 0;
#if defined(__x86_64__) || defined(__i386__)
	/* XSAVE's header says which parts are in use, and a context switch can change that. */
	memset(after.registers + 512, 0, 64);
#endif
}

/* Returns how far below the caller secrets lie. A frame that is aligned has four positions. */
static size_t measure(enum operation operation, size_t length)
{
	size_t depth = 0;

	len = length;
	for (size_t misalignment = 0; misalignment < 64; misalignment += 16) {
		size_t same = 0;

		/*
		 * The first run lets the dynamic linker bind its symbols. The loop must stay one, so
		 * that on 32-bit x86 too every run starts from the same stack pointer.
		 */
		for (secret = 0; secret < 3; secret++) {
			first = after;
			run(operation, misalignment);
		}
		if (memcmp(first.registers, after.registers, sizeof(after.registers)) != 0)
			errx(1, "operation %d of %zu bytes leaves a secret in a vector register",
			     operation, len);
		while (same < STACK_SIZE && first.stack[same] == after.stack[same])
			same++;
		if (STACK_SIZE - same > depth)
			depth = STACK_SIZE - same;
	}
	return depth;
}

static void demand(const char *what, size_t depth, size_t allowed)
{
	printf("%s of %zu: depth %zu\n", what, len, depth);
	if (depth > allowed)
		errx(1, "%s of %zu leaves a secret %zu bytes down the stack, beyond %zu", what, len,
		     depth, allowed);
}

void check_residue(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	static const size_t lengths[] = { 15, 48, 64, 65, 2048, 4095 };

	SAVE_REGISTERS(initial_registers);
	cipher.ops = builtin->ops;
	key_len = algorithm->key_len;
	demand("the declaration", cipher.ops->stack_depth, FR_MAX_STACK_DEPTH);
	demand("set_key", measure(SET_KEY, key_len), cipher.ops->stack_depth);
	for (size_t i = 0; i < FR_ARRAY_SIZE(lengths); i++)
		demand("keystream", measure(KEYSTREAM, lengths[i]), cipher.ops->stack_depth);
	if (builtin->ops == &fr_blake3_portable) {
		demand("hash", measure(HASH, 1000), FR_MAX_STACK_DEPTH);
		demand("hash", measure(HASH, MESSAGE_LEN), FR_MAX_STACK_DEPTH);
	}
}

/* A cipher may spill within its declared depth. The generator above it must wipe all of that. */
void check_generator_residue(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	SAVE_REGISTERS(initial_registers);
	cipher.ops = builtin->ops;
	key_len = algorithm->key_len;
	fr_generator_init(&generator, algorithm, builtin->ops, NULL);
	demand("request", measure(REQUEST, 15), 0);
	demand("request", measure(REQUEST, 4095), 0);
	demand("reseed", measure(RESEED, sizeof(key)), 0);
}

void check_old_key(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	struct fr_cipher used = { .ops = builtin->ops }, fresh = used;

	fill(key, sizeof(key), 1);
	fr_cipher_set_key(&used, key, algorithm->key_len);
	fill(key, sizeof(key), 2);
	fr_cipher_set_key(&used, key, algorithm->key_len);
	fr_cipher_set_key(&fresh, key, algorithm->key_len);
	if (memcmp(used.schedule, fresh.schedule, sizeof(used.schedule)) != 0)
		errx(1, "%s: the schedule depends on the previous key", algorithm->name);
}
