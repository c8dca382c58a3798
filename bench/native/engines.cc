// SPDX-License-Identifier: MIT
// Generators of words, each inlined into the same loops as in a C++ program.
#include <fastrand.hpp>
#include <pcg_random.hpp>

#include <algorithm>
#include <cstring>
#include <random>
#include <string>

#include "subject.h"

namespace
{

// Blackman and Vigna's xoshiro256++.
struct xoshiro256pp {
	using result_type = uint64_t;

	uint64_t a = 1, b = 2, c = 3, d = 4;

	static constexpr uint64_t min()
	{
		return 0;
	}

	static constexpr uint64_t max()
	{
		return UINT64_MAX;
	}

	static uint64_t rotate(uint64_t word, int bits)
	{
		return word << bits | word >> (64 - bits);
	}

	uint64_t operator()()
	{
		uint64_t result = rotate(a + d, 23) + a, shifted = b << 17;

		c ^= a;
		d ^= b;
		b ^= c;
		a ^= d;
		c ^= shifted;
		d = rotate(d, 45);
		return result;
	}
};

template <class Value, class Draw> bool repeat(uint8_t *out, size_t calls, Draw draw)
{
	while (calls--)
		*reinterpret_cast<volatile Value *>(out) = draw();
	return true;
}

// Through the standard library. The engine is a local, so that its state can stay in registers.
template <class Engine> struct standard {
	template <class Work> static bool with_engine(Work work)
	{
		static Engine kept;
		Engine engine = kept;
		bool result = work(engine);

		kept = engine;
		return result;
	}

	template <class Value> static bool word(uint8_t *out, size_t, size_t calls)
	{
		return with_engine([=](Engine &engine) {
			return repeat<Value>(out, calls, [&] { return Value(engine()); });
		});
	}

	static bool below(uint8_t *out, size_t, size_t calls)
	{
		return with_engine([=](Engine &engine) {
			std::uniform_int_distribution<uint64_t> pick(0, BOUND - 1);

			return repeat<uint64_t>(out, calls, [&] { return ~pick(engine); });
		});
	}

	// std::uniform_real_distribution is several times slower, which is no fault of an engine's.
	static bool real(uint8_t *out, size_t, size_t calls)
	{
		return with_engine([=](Engine &engine) {
			return repeat<double>(out, calls,
					      [&] { return double(engine() >> 11) * 0x1p-53; });
		});
	}

	static bool shuffle(uint8_t *out, size_t len, size_t calls)
	{
		return with_engine([=](Engine &engine) {
			auto *items = reinterpret_cast<uint32_t *>(out);

			std::memset(out, 1, len);
			for (size_t call = 0; call < calls; call++)
				std::shuffle(items, items + len / sizeof(*items), engine);
			return true;
		});
	}

	static run_fn *find(const std::string &work)
	{
		return work == "u32"	 ? word<uint32_t> :
		       work == "u64"	 ? word<uint64_t> :
		       work == "below"	 ? below :
		       work == "double"	 ? real :
		       work == "shuffle" ? shuffle :
					   nullptr;
	}
};

} // namespace

// For "ENGINE:WORK".
extern "C" run_fn *find_engine(const char *subject)
{
	std::string name(subject), work = name.substr(name.find(':') + 1);

	name = name.substr(0, name.find(':'));
	return name == "fastrand-engine" ? standard<fastrand::engine>::find(work) :
	       name == "mt19937_64"	 ? standard<std::mt19937_64>::find(work) :
	       name == "PCG64"		 ? standard<pcg64>::find(work) :
	       name == "xoshiro256++"	 ? standard<xoshiro256pp>::find(work) :
					   nullptr;
}
