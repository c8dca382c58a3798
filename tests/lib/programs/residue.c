// SPDX-License-Identifier: MIT
/*
 * Writes secrets to standard output, straight from where they lie, and destroys its own copy. It
 * then stops for its memory to be searched, and again after a signal has saved the registers there.
 */
#include <signal.h>
#include <sys/syscall.h>

#include "lib/draw/claim.h"
#include "lib/draw/thread.h"
#include "mock.h"
#include "support.h"

static struct fastrand_rng *rng;
static uint8_t output[70000];

static struct fastrand_rng *handle_in_use(void)
{
	return rng ? rng : fr_thread_rng();
}

static void reveal(const void *secret, size_t len)
{
	require(write(STDOUT_FILENO, secret, len) == (ssize_t)len);
}

static void reveal_key(void)
{
	const struct fr_generator *generator = &handle_in_use()->state->generator;

	reveal(generator->key, generator->algorithm->key_len);
	if (generator->algorithm->cipher == FR_CIPHER_AES) {
		reveal(generator->v, sizeof(generator->v));
		reveal(generator->cipher.schedule + 32, 32);
	}
}

/* Byte by byte, since memset would replace what the vector registers hold. */
static void reveal_and_destroy_output(size_t len)
{
	size_t end = fr_min(len, 128);

	reveal(output, end);
	reveal(output + len - end, end);
	for (size_t i = 0; i < len; i++)
		((volatile uint8_t *)output)[i] = 0;
}

static void draw(size_t len)
{
	fastrand_rng_bytes(rng, output, len);
	reveal_and_destroy_output(len);
}

static void first_call(void)
{
	mock.seed_descriptor = STDOUT_FILENO;
	draw(32);
}

static void small_calls(void)
{
	fastrand_u32();
	draw(1024);
	draw(256);
	draw(8);
	draw(32);
}

static void refill(void)
{
	fastrand_u64();
	reveal_key();
	while (fr_available(fr_thread_rng()->state) > 8)
		fastrand_u64();
	draw(64);
}

static void lone_draw(void)
{
	fastrand_u32();
	reveal(fr_unused_bytes(fr_thread_rng()->state, fr_available(fr_thread_rng()->state)), 64);
	mock.nanoseconds++;
	mock.seed_descriptor = STDOUT_FILENO;
	draw(64);
}

static void new_tick(void)
{
	fastrand_u32();
	reveal_key();
	reveal(fr_unused_bytes(fr_thread_rng()->state, 64), 64);
	mock.nanoseconds++;
	mock.seed_descriptor = STDOUT_FILENO;
	draw(2048);
}

static void bulk(void)
{
	fastrand_u32();
	reveal_key();
	draw(sizeof(output));
}

static void one_bulk_request(void)
{
	fastrand_u32();
	reveal_key();
	draw(4096 + 72);
}

static void reseed(void)
{
	fastrand_u32();
	reveal_key();
	reveal(fr_unused_bytes(fr_thread_rng()->state, 64), 64);
	mock.seed_descriptor = STDOUT_FILENO;
	require(!fastrand_rng_reseed(NULL, "more", 4));
}

static void word(void)
{
	*(volatile u64 *)output = fastrand_u64();
	reveal_and_destroy_output(8);
}

static void words_behind_a_nanoid(void)
{
	struct fastrand_alphabet *alphabet;
	char text[41];

	require(!fastrand_alphabet_new(&alphabet, "ab", NULL, 0));
	fastrand_u64();
	reveal(fr_unused_bytes(fr_thread_rng()->state, fr_available(fr_thread_rng()->state)), 40);
	require(fastrand_nanoid(text, sizeof(text), alphabet, 40) == 40);
}

static void call_without_state(void)
{
	fr_thread_rng()->owner = FR_LOCKED_FOR_EVER;
	mock.seed_descriptor = STDOUT_FILENO;
	draw(8192);
}

static void *use_and_reveal_state(void *unused)
{
	draw(32);
	reveal_key();
	reveal(fr_unused_bytes(handle_in_use()->state, 64), 64);
	return unused;
}

static void thread_end(void)
{
	run_thread(use_and_reveal_state, NULL);
}

static void freed_instance(void)
{
	rng = new_instance(0);
	use_and_reveal_state(NULL);
	fastrand_rng_free(rng);
}

/* The search must find this one. */
static void key_in_use(void)
{
	fastrand_u32();
	reveal_key();
}

static void ignore(int signal)
{
	(void)signal;
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(first_call),
		SCENARIO(small_calls),
		SCENARIO(refill),
		SCENARIO(lone_draw),
		SCENARIO(new_tick),
		SCENARIO(bulk),
		SCENARIO(one_bulk_request),
		SCENARIO(reseed),
		SCENARIO(word),
		SCENARIO(words_behind_a_nanoid),
		SCENARIO(call_without_state),
		SCENARIO(thread_end),
		SCENARIO(freed_instance),
		SCENARIO(key_in_use),
		{ 0 },
	};
	const struct scenario *scenario = scenarios;
	pid_t self = getpid();

	while (scenario->name && strcmp(scenario->name, argv[1]) != 0)
		scenario++;
	if (!scenario->name)
		return run_scenario(scenarios, argc, argv);
	signal(SIGUSR1, ignore);
	/* What the library would free, the search still sees. */
	refuse_system_call(SYS_munmap, 0);
	/* Or a tick could change which way a scenario takes. */
	mock.seconds = 1;
	scenario->run();
	kill(self, SIGSTOP);
	kill(self, SIGUSR1);
	kill(self, SIGSTOP);
	return 0;
}
