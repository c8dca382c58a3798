/* SPDX-License-Identifier: MIT */
/* What the CPU offers. Each question is asked once, since in a virtual machine it traps. */
#ifndef FR_PROCESSOR_H
#define FR_PROCESSOR_H

#include "lib/compiler.h"

#define FR_CPU_RANDOM_SIZE 32

/* The fr_cpu_feature bits. */
FR_PRIVATE u32 fr_features(void);

/* Bytes of the CPU's random instruction, which no snapshot holds. False if it gives none. */
FR_PRIVATE bool fr_cpu_random(u8 out[FR_CPU_RANDOM_SIZE]);

#endif
