// SPDX-License-Identifier: MIT
// Abseil's BitGen, which is Randen. The loops are here, so that it is inlined as in a C++ program.
#include <absl/random/random.h>

#include <cstdint>
#include <cstring>

static absl::BitGen generator;

extern "C" bool run_randen(uint8_t *out, size_t len, size_t calls)
{
	while (calls--) {
		size_t done = 0;

		for (; done + sizeof(uint64_t) <= len; done += sizeof(uint64_t)) {
			uint64_t word = generator();

			std::memcpy(out + done, &word, sizeof(word));
		}
		if (done < len) {
			uint64_t word = generator();

			std::memcpy(out + done, &word, len - done);
		}
		__asm__ volatile("" : : "r"(out) : "memory");
	}
	return true;
}
