/* SPDX-License-Identifier: MIT */
/* Values that are drawn by the array and used one at a time. A seeded array equals single draws. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "fastrand.h"

/* A run may use one of these alone, with the same arguments each time, since each draws ahead. */

/* A @bound of 0 stands for 2^64. */
uint64_t batch_below(struct fastrand_rng *rng, uint64_t bound);
double batch_double(struct fastrand_rng *rng);
/* It lasts until the next call. */
const uint8_t *batch_uuid4(struct fastrand_rng *rng);

#endif
