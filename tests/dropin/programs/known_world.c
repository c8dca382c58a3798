// SPDX-License-Identifier: MIT
/* Linked into the provider, this makes its kernel and clocks the same in every run. */
#include "tests/lib/programs/mock.h"

__attribute__((constructor(102))) static void fix_the_world(void)
{
	mock.entropy_byte = 1;
	mock.seconds = 1;
}
