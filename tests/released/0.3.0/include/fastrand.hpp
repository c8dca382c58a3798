// SPDX-License-Identifier: MIT
// fastrand::engine, for <random> and std::shuffle, in C++11 and later. See libfastrand(3).
#ifndef FASTRAND_HPP
#define FASTRAND_HPP

#include <cstdlib>
#include <new>
#include <utility>

#include "fastrand.h"

namespace fastrand
{

// A uniform random bit generator on a reserve: for one thread at a time, and no signal handler.
class engine
{
      public:
	using result_type = uint64_t;

	engine() : engine(nullptr)
	{
	}

	// The instance must outlive the engine. A seeded one gives its stream in order.
	explicit engine(fastrand_rng *source) : source_(source), reserve_(reserve_of(source))
	{
	}

	// A copy shares the source and none of the bytes, so it never repeats the original.
	engine(const engine &other) : engine(other.source_)
	{
	}

	engine &operator=(engine other) noexcept
	{
		std::swap(source_, other.source_);
		std::swap(reserve_, other.reserve_);
		return *this;
	}

	~engine()
	{
		fastrand_reserve_free(reserve_);
	}

	static constexpr result_type min()
	{
		return 0;
	}

	static constexpr result_type max()
	{
		return UINT64_MAX;
	}

	result_type operator()() noexcept
	{
		return fastrand_reserve_u64(reserve_);
	}

      private:
	static fastrand_reserve *reserve_of(fastrand_rng *source)
	{
		fastrand_reserve *reserve;

		if (!fastrand_reserve_new(&reserve, source))
			return reserve;
#ifdef __cpp_exceptions
		throw std::bad_alloc();
#else
		std::abort();
#endif
	}

	fastrand_rng *source_;
	fastrand_reserve *reserve_;
};

} // namespace fastrand

#endif
