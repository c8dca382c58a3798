// SPDX-License-Identifier: MIT
#include "cli/batch.h"

#include <endian.h>

#include "cli/buffer.h"
#include "cli/generator.h"
#include "cli/message.h"

#define FIRST_BATCH_SIZE 16
#define MAX_BATCH_SIZE 16384

static struct buffer batch;
static size_t used;

/* Each batch is twice the last, so that a run of one value draws little more. */
static void *begin_batch(void)
{
	if (batch.len < MAX_BATCH_SIZE)
		buffer_extend(&batch, batch.len ? batch.len : FIRST_BATCH_SIZE);
	used = 0;
	return batch.data;
}

static void check_draw(int error)
{
	if (error)
		fail("cannot draw random numbers: %s", fastrand_strerror(error));
}

static const void *take_value(size_t size)
{
	used += size;
	return batch.data + used - size;
}

uint64_t batch_below(struct fastrand_rng *rng, uint64_t bound)
{
	uint64_t value;

	if (used == batch.len) {
		uint64_t *words = begin_batch();

		check_draw(bound ? fastrand_rng_fill_below(rng, words, batch.len / 8, bound) :
				   fastrand_rng_fill(rng, words, batch.len));
	}
	value = *(const uint64_t *)take_value(sizeof(value));
	return bound ? value : le64toh(value);
}

double batch_double(struct fastrand_rng *rng)
{
	if (used == batch.len) {
		double *values = begin_batch();

		check_draw(fastrand_rng_fill_double(rng, values, batch.len / sizeof(double)));
	}
	return *(const double *)take_value(sizeof(double));
}

const uint8_t *batch_uuid4(struct fastrand_rng *rng)
{
	if (used == batch.len) {
		void *uuids = begin_batch();

		check_draw(fastrand_rng_fill_uuid4(rng, uuids, batch.len / FASTRAND_UUID_SIZE));
	}
	return take_value(FASTRAND_UUID_SIZE);
}
