/* SPDX-License-Identifier: MIT */
#ifndef FR_UUID_H
#define FR_UUID_H

#include "compiler.h"

/* Overwrites the version and variant bits of 16 random bytes. */
FR_INLINE void fr_mark_uuid4(u8 uuid[16])
{
	uuid[6] = 0x40 | (uuid[6] & 0x0f);
	uuid[8] = 0x80 | (uuid[8] & 0x3f);
}

#endif
