/* SPDX-License-Identifier: MIT */
/* What `fastrand run` tells the preloaded library, through the environment. */
#ifndef DROPIN_SETTINGS_H
#define DROPIN_SETTINGS_H

/* The route to leave out, if any. */
#define WITHOUT_VARIABLE "FASTRAND_RUN_WITHOUT"
#define WITHOUT_LIBC_ROUTE "libc"
#define WITHOUT_OPENSSL_ROUTE "openssl"

/* How many of a process's seccomp filters are known to let the library start. */
#define FILTERS_VARIABLE "FASTRAND_RUN_FILTERS"

#endif
