// SPDX-License-Identifier: MIT
/*
 * Decides, in each process, whether to serve it. LD_PRELOAD reaches every child, so this library
 * must load into any: build.mk makes its imports weak and unversioned, and holds libfastrand's
 * constructors back. Until libc_is_recent() has passed, only what every C library has is called.
 */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "dropin/preload/config.h"
#include "dropin/preload/next.h"
#include "dropin/preload/openssl.h"
#include "dropin/preload/routes.h"
#include "dropin/preload/seeds.h"
#include "dropin/preload/stack.h"
#include "dropin/preload/watch.h"
#include "dropin/proc.h"
#include "dropin/settings.h"
#include "dropin/tally.h"
#include "fastrand.h"

#define HIDDEN __attribute__((visibility("hidden")))

/* The linker's names for the ends of the two sections that build.mk makes. */
extern HIDDEN void (*const __start_library_init[])(void), (*const __stop_library_init[])(void);
extern HIDDEN void (*const __start_library_fini[])(void), (*const __stop_library_fini[])(void);

extern const char *gnu_get_libc_version(void) __attribute__((weak));
extern void __sanitizer_set_report_path(const char *path) __attribute__((weak));
#pragma weak pthread_key_create

static bool library_is_started;

/*
 * AddressSanitizer refuses to start behind another library, unless told otherwise. A program's own
 * options replace these, so `fastrand run` also preloads this file by a name that passes the check.
 */
EXPORTED const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}

/* Whether it has all that this build imports. Before glibc 2.34, threads are a library apart. */
static bool libc_is_recent(void)
{
#ifdef __GLIBC__
	return gnu_get_libc_version && pthread_key_create &&
	       strtol(gnu_get_libc_version() + strlen("2."), NULL, 10) >= __GLIBC_MINOR__;
#else
	return !gnu_get_libc_version;
#endif
}

/* A filter that the process has inherited may kill it for a call that starting the library makes. */
static bool filters_are_known(void)
{
	const char *known = getenv(FILTERS_VARIABLE);
	long count;

	/* Whoever sets LD_PRELOAD by hand has also chosen the filters. */
	if (!known)
		return true;
	count = count_seccomp_filters();
	return count >= 0 && count <= strtol(known, NULL, 10);
}

/* Vendors' builds of OpenSSL, and the other libraries that seed themselves through libc. */
static bool environment_forces_fips(void)
{
	static const char *const names[] = { "OPENSSL_FORCE_FIPS_MODE", "OPENSSL_FIPS", "NSS_FIPS",
					     "GNUTLS_FORCE_FIPS_MODE",
					     "LIBGCRYPT_FORCE_FIPS_MODE" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (getenv(names[i]))
			return true;
	return false;
}

static void start_library(void)
{
	for (void (*const *init)(void) = __start_library_init; init < __stop_library_init; init++)
		(*init)();
	library_is_started = true;
	fastrand_enter_strict_sandbox();
	learn_stack_layout();
	seeds_watch_forks();
	openssl_prepare();
}

static void decide(void)
{
	const char *without = getenv(WITHOUT_VARIABLE) ?: "";
	bool is_interposed = !find_next_calls() || __sanitizer_set_report_path;
	struct findings config;

	find_watched_calls();
	if (!libc_is_recent() || getauxval(AT_SECURE) || !filters_are_known())
		return;
	tally_attach();
	if (is_interposed) {
		tally_reason(REASON_INTERPOSED);
		return;
	}
	config = search_openssl_config();
	if (config.names_fips || environment_forces_fips() || kernel_is_in_fips_mode()) {
		tally_reason(REASON_FIPS);
		return;
	}
	if (config.may_choose_generator)
		tally_reason(REASON_CONFIGURATION);
	start_library();
	serves_libc = strcmp(without, WITHOUT_LIBC_ROUTE) != 0;
	serves_openssl =
		strcmp(without, WITHOUT_OPENSSL_ROUTE) != 0 && !config.may_choose_generator;
}

__attribute__((constructor)) static void load(void)
{
	int saved_errno = errno;

	decide();
	errno = saved_errno;
}

__attribute__((destructor)) static void unload(void)
{
	for (void (*const *fini)(void) = __stop_library_fini;
	     library_is_started && fini > __start_library_fini;)
		(*--fini)();
}
