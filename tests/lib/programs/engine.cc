// SPDX-License-Identifier: MIT
// The inline takes, and fastrand::engine on them. It fails by an assertion.
#include <fastrand.hpp>

#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <random>
#include <set>
#include <string>
#include <vector>

static fastrand_rng *new_seeded()
{
	fastrand_options options = FASTRAND_OPTIONS_INIT;
	fastrand_rng *rng;

	options.seed = "example";
	options.seed_len = 7;
	assert(!fastrand_rng_new(&rng, &options, nullptr, 0));
	return rng;
}

static void takes_give_what_calls_give()
{
	fastrand_rng *source = new_seeded(), *twin = new_seeded();
	fastrand_reserve *reserve;
	char taken[600], called[600];

	assert(!fastrand_reserve_new(&reserve, source));
	for (size_t round = 0; round < 3000; round++) {
		uint64_t bound = round % 2 ? 6 : 3ULL << 62;

		assert(fastrand_reserve_u32(reserve) == fastrand_rng_u32(twin));
		assert(fastrand_reserve_u64(reserve) == fastrand_rng_u64(twin));
		assert(fastrand_reserve_below(reserve, bound) == fastrand_rng_below(twin, bound));
		assert(fastrand_reserve_double(reserve) == fastrand_rng_double(twin));
		fastrand_reserve_bytes(reserve, taken, 13);
		fastrand_reserve_bytes(reserve, taken + 13, round % 587);
		fastrand_rng_bytes(twin, called, 13 + round % 587);
		assert(!memcmp(taken, called, 13 + round % 587));
		assert(fastrand_rng_tell(source) == fastrand_rng_tell(twin));
		if (round % 7 == 0)
			assert(fastrand_rng_u64(source) == fastrand_rng_u64(twin));
	}
	fastrand_reserve_free(reserve);
	assert(fastrand_rng_u64(source) == fastrand_rng_u64(twin));
	fastrand_rng_free(source);
	fastrand_rng_free(twin);
}

static bool has_bytes(const fastrand_reserve *reserve)
{
	return reserve->end - reserve->next > 100;
}

static void a_take_wipes_and_heeds_each_witness()
{
	for (size_t changed = 0; changed < 4; changed++) {
		fastrand_reserve *reserve, usual;
		uint64_t copies[4], next;

		assert(!fastrand_reserve_new(&reserve, nullptr));
		for (int tries = 0; tries < 1000 && !has_bytes(reserve); tries++)
			fastrand_reserve_u64(reserve);
		if (!has_bytes(reserve))
			return fastrand_reserve_free(reserve); // the tick cannot be read in place
		// What the library noted, in place of the real witnesses.
		usual = *reserve;
		memcpy(copies, reserve->end, 16);
		copies[2] = copies[1] >> 32;
		copies[3] = uint32_t(copies[1]);
		copies[1] = 0;
		*reserve = { usual.next, usual.end, { &copies[0], &copies[1] }, &copies[2] };
		memcpy(&next, reserve->next, 8);
		assert(fastrand_reserve_u64(reserve) == next && fastrand_reserve_u32(reserve));
		assert(std::count(usual.next, usual.next + 12, 0) == 12);
		memcpy(&next, reserve->next, 8);
		copies[changed]++;
		assert(fastrand_reserve_u64(reserve) != next);
		fastrand_reserve_free(reserve);
	}
}

static std::set<uint64_t> words_of(fastrand::engine &engine)
{
	std::set<uint64_t> words;

	while (words.size() < 50)
		words.insert(engine());
	return words;
}

static void a_copy_or_a_child_repeats_nothing(bool raw)
{
	fastrand::engine engine, assigned;
	std::set<uint64_t> all = words_of(engine);
	fastrand::engine copy = engine;
	uint64_t from_child;
	int ends[2];

	assigned = engine;
	for (auto *each : { &engine, &copy, &assigned })
		for (uint64_t word : words_of(*each))
			assert(all.insert(word).second);
	assert(!pipe(ends));
	if (!(raw ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork())) {
		from_child = engine();
		_exit(write(ends[1], &from_child, 8) != 8);
	}
	all = words_of(engine);
	assert(wait(nullptr) > 0 && read(ends[0], &from_child, 8) == 8);
	assert(from_child && !all.count(from_child));
}

static void it_serves_the_standard_library()
{
	std::vector<std::string> words(30), before;
	fastrand::engine engine;
	int numbers[2][3] = { { 1 }, { 2 } };

	for (size_t i = 0; i < words.size(); i++)
		words[i] = std::to_string(std::uniform_int_distribution<long>()(engine));
	before = words;
	std::shuffle(words.begin(), words.end(), engine);
	assert(words != before && std::is_permutation(words.begin(), words.end(), before.begin()));
	fastrand_shuffle(numbers, 2, sizeof(*numbers));
	assert(numbers[0][0] + numbers[1][0] == 3);
#ifdef SHUFFLE_STRINGS
	fastrand_shuffle(words.data(), words.size(), sizeof(words[0]));
#endif
}

static sigjmp_buf out_of_handler;

static void a_jump_out_of_a_take_leaves_no_zeros()
{
	static volatile int jumps;
	static volatile size_t len = 8;
	static fastrand_reserve *reserve;
	const itimerval often = { { 0, 200 }, { 0, 200 } }, never = {};
	uint64_t word;

	assert(!fastrand_reserve_new(&reserve, nullptr));
	signal(SIGALRM, [](int) { siglongjmp(out_of_handler, 1); });
	if (!sigsetjmp(out_of_handler, 1))
		setitimer(ITIMER_REAL, &often, nullptr);
	for (jumps = jumps + 1; jumps < 2000;) {
		assert(fastrand_reserve_u64(reserve));
		fastrand_reserve_bytes(reserve, &word, 8);
		assert(word && !fastrand_reserve_fill(reserve, &word, len) && word);
	}
	setitimer(ITIMER_REAL, &never, nullptr);
	signal(SIGALRM, SIG_IGN);
}

int main()
{
	takes_give_what_calls_give();
	a_take_wipes_and_heeds_each_witness();
	// A tick may pass before any one fork, and would hide a fault.
	for (int round = 0; round < 40; round++)
		a_copy_or_a_child_repeats_nothing(round % 2);
	it_serves_the_standard_library();
	a_jump_out_of_a_take_leaves_no_zeros();
}
