// SPDX-License-Identifier: MIT
/* UUIDs of RFC 9562. How each uses the stream is a stored format: see libfastrand(3). */
#include <stdatomic.h>

#include "failure.h"
#include "lib/sanitizers.h"
#include "pick.h"

/* Method 1 of section 6.2. The counter starts in its lower half, to leave room to count. */
#define COUNTER_BITS 20
#define FRESH_BITS 54
#define low_bits(value, count) ((value) & ((1ULL << (count)) - 1))

FR_LEAVES_NO_TRACE void fastrand_rng_uuid4(struct fastrand_rng *rng,
					   uint8_t uuid[FASTRAND_UUID_SIZE])
{
	fr_draw(rng, uuid, FASTRAND_UUID_SIZE);
	fr_mark_uuid4(uuid);
}

void fastrand_uuid4(uint8_t uuid[FASTRAND_UUID_SIZE])
{
	fastrand_rng_uuid4(NULL, uuid);
}

/* Milliseconds, then the counter. One word, so a full counter carries into the time. */
static u64 next_stamp(struct fastrand_rng *rng, u64 unix_ms, u64 random)
{
	u64 last = rng->last_uuid7, next;

	do
		next = unix_ms > last >> COUNTER_BITS ?
			       unix_ms << COUNTER_BITS | low_bits(random, COUNTER_BITS - 1) :
			       last + 1;
	while (!atomic_compare_exchange_weak(&rng->last_uuid7, &last, next));
	return next;
}

FR_INLINE int make_uuid7(struct fastrand_rng *rng, u8 uuid[FASTRAND_UUID_SIZE])
{
	u64 stamp, fresh, now;
	int err = fr_read_real_time_ns(&now) ?: fr_fill(rng, uuid, FASTRAND_UUID_SIZE);

	if (err)
		return err;
	stamp = next_stamp(rng ? rng : fr_thread_rng(), now / 1000000, fr_load_be64(uuid));
	fresh = low_bits(fr_load_be64(uuid + 8), FRESH_BITS);
	fr_store_be64(uuid, stamp >> COUNTER_BITS << 16 | 0x7000 | low_bits(stamp >> 8, 12));
	fr_store_be64(uuid + 8, 1ULL << 63 | low_bits(stamp, 8) << FRESH_BITS | fresh);
	return 0;
}

FR_LEAVES_NO_TRACE int fastrand_rng_fill_uuid7(struct fastrand_rng *rng, void *uuids, size_t count)
{
	int err = 0;

	if (count && (!uuids || count > SIZE_MAX / FASTRAND_UUID_SIZE))
		return -EINVAL;
	for (size_t i = 0; i < count && !err; i++)
		err = make_uuid7(rng, (u8 *)uuids + i * FASTRAND_UUID_SIZE);
	if (err)
		fr_wipe(uuids, count * FASTRAND_UUID_SIZE);
	return err;
}

int fastrand_fill_uuid7(void *uuids, size_t count)
{
	return fastrand_rng_fill_uuid7(NULL, uuids, count);
}

void fastrand_rng_uuid7(struct fastrand_rng *rng, uint8_t uuid[FASTRAND_UUID_SIZE])
{
	int err = fastrand_rng_fill_uuid7(rng, uuid, 1);

	if (err)
		fr_abort_for(err);
}

void fastrand_uuid7(uint8_t uuid[FASTRAND_UUID_SIZE])
{
	fastrand_rng_uuid7(NULL, uuid);
}

/* Eight digits at once, the first in the low byte. */
FR_INLINE u64 hex_digits(const u8 bytes[4])
{
	u64 spread = fr_load_le32(bytes), nibbles, is_letter;

	spread = (spread | spread << 16) & 0x0000ffff0000ffff;
	spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
	nibbles = (spread >> 4 | spread << 8) & 0x0f0f0f0f0f0f0f0f;
	is_letter = (nibbles + 0x0606060606060606) >> 4 & 0x0101010101010101;
	return nibbles + 0x3030303030303030 + is_letter * ('a' - '0' - 10);
}

FR_LEAVES_NO_TRACE void fastrand_uuid_format(char text[FASTRAND_UUID_TEXT_SIZE],
					     const uint8_t uuid[FASTRAND_UUID_SIZE])
{
	u64 second = hex_digits(uuid + 4), third = hex_digits(uuid + 8);
	u8 *out = (u8 *)text;

	fr_store_le64(out, hex_digits(uuid));
	fr_store_le32(out + 9, (u32)second);
	fr_store_le32(out + 14, (u32)(second >> 32));
	fr_store_le32(out + 19, (u32)third);
	fr_store_le32(out + 24, (u32)(third >> 32));
	fr_store_le64(out + 28, hex_digits(uuid + 12));
	text[8] = text[13] = text[18] = text[23] = '-';
	text[36] = '\0';
	fr_announce_write(text, FASTRAND_UUID_TEXT_SIZE);
}
