/* SPDX-License-Identifier: MIT */
#ifndef TESTS_NATIVE_H
#define TESTS_NATIVE_H

#include "core/choice.h"

/* Binds a generator to the fastest builtin cipher that this CPU runs. */
void native_init(struct fr_generator *gen, enum fr_algorithm_id algorithm);

#endif
