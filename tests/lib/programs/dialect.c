/* SPDX-License-Identifier: MIT */
/* Only compiled: as every dialect of C and C++, with libc's calls and with the library's. */
#include <stdlib.h>
#include <sys/random.h>
#ifdef DROPIN
#include <fastrand_dropin.h>
#endif

int main(void)
{
	unsigned char key[16];
#ifdef DROPIN
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_status status = FASTRAND_STATUS_INIT;

	options.flags = FASTRAND_PREDICTION_RESISTANCE | FASTRAND_STATUS_SEEDED;
	if (options.size == status.size)
		return 2;
#endif
#if defined(__cplusplus) && __cplusplus >= 201103L && defined(DROPIN)
	static_assert(noexcept(arc4random()) &&noexcept(arc4random_uniform(6)), "as in glibc");
#endif
	return getrandom(key, sizeof(key), 0) != 16 || getentropy(key, sizeof(key));
}
