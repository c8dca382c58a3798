/* SPDX-License-Identifier: MIT */
/*
 * OpenSSL cannot be asked what its configuration chose, so the file is searched for the lines that
 * matter. A line counts whatever its section, since too many only leave a process alone.
 */
#ifndef PRELOAD_CONFIG_H
#define PRELOAD_CONFIG_H

#include <stdbool.h>

struct findings {
	bool names_fips;
	/* It has a `random` line, or a part that cannot be searched. */
	bool may_choose_generator;
};

/* Searches the file that OPENSSL_CONF names, or the system's, and those that it includes. */
struct findings search_openssl_config(void);

#endif
