/* SPDX-License-Identifier: MIT */
/*
 * Calls into a shared library that is loaded on first use. Linking GMP in the usual way
 * would slow every short run, for the sake of one subcommand.
 */
#ifndef CLI_LAZY_H
#define CLI_LAZY_H

/* Exits with a message that names the Debian @package if the library is missing. */
void *lazy_symbol(const char *soname, const char *package, const char *symbol);

/* The function, with the type that its header gives it. */
#define LAZY(soname, package, function)                                    \
	({                                                                 \
		static void *address;                                      \
		if (!address)                                              \
			address = lazy_symbol(soname, package, #function); \
		(__typeof__(&(function)))address;                          \
	})

#endif
