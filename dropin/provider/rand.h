/* SPDX-License-Identifier: MIT */
#ifndef PROVIDER_RAND_H
#define PROVIDER_RAND_H

#include "dropin/provider/core.h"

extern const OSSL_DISPATCH rand_functions[];

#endif
