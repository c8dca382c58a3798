// SPDX-License-Identifier: GPL-2.0
#include <crypto/algapi.h>
#include <linux/ktime.h>
#include <linux/random.h>
#include <linux/smp.h>
#include <linux/timex.h>

#include "compat.h"
#include "health.h"
#include "pool.h"
#include "seed.h"

/* Each call of get_random_bytes() spends one ChaCha20 block on its next key. */
#define KERNEL_CALL_BYTES 64

/* Clones, and resumes of one hibernation image, get the same bytes from the kernel. These differ. */
struct machine_input {
	struct fr_vmgenid vmgenid;
	unsigned long cpu_seed[4];
	u64 cycles;
	u64 real_time;
	u32 cpu;
	u32 kind;
};

struct seeding {
	struct fr_instance *instance;
	/* Both read before the seed is drawn, so that a change in between brings another reseed. */
	u64 generation;
	u64 tick;
};

static_assert(FR_NONCE_SIZE + FR_ENTROPY_SIZE + sizeof(struct fr_digest) +
		      sizeof(struct machine_input) <=
	      FR_MAX_SEED_SIZE);

static void add_and_wipe(struct fr_seed *seed, void *secret, size_t len)
{
	memcpy(fr_seed_extend(seed, len), secret, len);
	memzero_explicit(secret, len);
}

static void read_machine_input(struct machine_input *input)
{
	fr_vmgenid_read(&input->vmgenid);
	/* Like the kernel's own seeding, fall back to the CPU's generator when its source is busy. */
	for (size_t i = 0; i < ARRAY_SIZE(input->cpu_seed); i++)
		if (!fr_cpu_seed(&input->cpu_seed[i]) &&
		    !arch_get_random_longs(&input->cpu_seed[i], 1))
			break;
	input->cycles = random_get_entropy();
	input->real_time = ktime_get_real_ns();
}

static void add_machine_input(struct fr_seed *seed, enum fr_cipher_kind kind)
{
	struct machine_input input = { .cpu = raw_smp_processor_id(), .kind = kind };

	read_machine_input(&input);
	add_and_wipe(seed, &input, sizeof(input));
}

void fr_mix_machine_input_into_kernel(void)
{
	struct machine_input input = {};

	read_machine_input(&input);
	add_device_randomness(&input, sizeof(input));
	memzero_explicit(&input, sizeof(input));
}

static int gather_seed(void *context, enum fr_cause cause, struct fr_seed *seed)
{
	struct fr_counters *counters = &this_cpu_ptr(fr_cpus)->counters;
	const struct seeding *seeding = context;
	struct fr_instance *instance = seeding->instance;
	size_t random_len = fr_seed_random_len(cause);
	struct fr_digest pool;

	get_random_bytes(fr_seed_extend(seed, random_len), random_len);
	fr_pool_read(&pool);
	add_and_wipe(seed, &pool, sizeof(pool));
	counters->reseeds[cause]++;
	counters->last_reseed = ktime_get_real_seconds();
	/*
	 * The buffer keeps its bytes and its age, so that other readers lose nothing. The seed
	 * instruction is slow and shared between CPUs: too dear for every request.
	 */
	if (cause == FR_CAUSE_PREDICTION_RESISTANCE)
		return 0;

	add_machine_input(seed, instance->generator.algorithm->cipher);
	seed->personalization = (struct fr_span){ (const u8 *)fr_params.personalization,
						  strlen(fr_params.personalization) };
	fr_instance_drop_buffer(instance);
	instance->generation = seeding->generation;
	instance->seeded_at = seeding->tick;
	instance->was_offline = false;
	return 0;
}

static enum fr_cause event_since_seed(const struct fr_instance *instance, u64 generation)
{
	if (instance->generation != generation)
		return fr_generation_last_cause();
	return instance->was_offline ? FR_CAUSE_HOTPLUG : FR_CAUSE_NONE;
}

static u64 read_generation(void)
{
	fr_witnesses_check();
	/* Pairs with the release in fr_generation_raise(). */
	return smp_load_acquire(&fr_page->generation);
}

bool fr_instance_admit_lone_read(struct fr_instance *instance, size_t len)
{
	u64 tick = get_jiffies_64();

	if (instance->seeded_at == tick)
		return false;
	if (instance->lone_tick != tick) {
		instance->lone_tick = tick;
		instance->lone_bytes = 0;
	}
	if (instance->lone_bytes + len > FR_LONE_BYTES)
		return false;
	instance->lone_bytes += len + KERNEL_CALL_BYTES;
	return true;
}

void fr_xor_kernel_bytes(u8 *out, size_t len, u8 *work)
{
	get_random_bytes(work, len);
	crypto_xor(out, work, len);
	memzero_explicit(work, len);
}

int fr_instance_generate(struct fr_instance *instance, u8 *out, size_t len,
			 struct fr_span additional, bool prediction_resistance, u64 age_limit)
{
	struct seeding seeding = { instance, read_generation(), get_jiffies_64() };
	const struct fr_policy policy = {
		.limits = { .age = age_limit,
			    .bytes = READ_ONCE(fr_params.reseed_bytes),
			    .requests = READ_ONCE(fr_params.reseed_requests) },
		.prediction_resistance = prediction_resistance,
		.age = fr_seed_age(instance),
		.event = event_since_seed(instance, seeding.generation),
		.gather = gather_seed,
		.context = &seeding,
	};

	if (unlikely(fr_cipher_has_failed(instance->generator.algorithm->cipher)))
		return -EBADMSG;
	return fr_policy_generate(&policy, &instance->generator, out, len, additional);
}
