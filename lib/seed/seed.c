// SPDX-License-Identifier: MIT
#include "seed.h"

#include "kernel.h"
#include "lib/sanitizers.h"

int fr_draw_entropy(const struct fr_sources *sources, u8 *out, size_t len)
{
	if (!sources->callback)
		return fr_kernel_entropy(out, len);
	fr_announce_arguments(3);
	return sources->callback(sources->context, out, len) ? -EIO : 0;
}

int fr_use_devices(const struct fr_sources *sources, u8 *out, size_t len)
{
	if (sources->flags & (FASTRAND_NO_DEVICE | FASTRAND_SANDBOXED))
		return -ECANCELED;
	return fr_devices_read(out, len);
}

int fr_gather_entropy(const struct fr_sources *sources, const struct fr_witnesses *witnesses,
		      enum fr_cause cause, struct fr_seed *seed, struct fr_seed_record *record)
{
	size_t len = fr_seed_random_len(cause);
	u64 real_time;
	int err;

	record->module_generation = witnesses->page->generation;
	err = fr_draw_entropy(sources, fr_seed_extend(seed, len), len);
	if (err)
		return err;
	if (sources->callback) {
		fr_use_devices(sources, NULL, 0); /* for their pages alone */
		record->device_error = -ECANCELED;
		return 0;
	}

	/* The rest may differ between two copies of a machine whose kernels give the same bytes. */
	record->took_cpu_random =
		fr_watches_a_device(witnesses) && fr_cpu_random(seed->bytes + seed->len);
	if (record->took_cpu_random)
		fr_seed_extend(seed, FR_CPU_RANDOM_SIZE);
	/* A tick is no clone, so then the device is opened only to look for a new module. */
	if (cause != FR_CAUSE_TICK || !fr_watches_module(witnesses)) {
		record->device_error =
			fr_use_devices(sources, seed->bytes + seed->len, FR_ENTROPY_SIZE);
		if (!record->device_error)
			fr_seed_extend(seed, FR_ENTROPY_SIZE);
	}
	/* Two resumes of one hibernation image get the same bytes from getrandom. */
	err = fr_read_real_time_ns(&real_time);
	if (!err)
		fr_store_le64(fr_seed_extend(seed, sizeof(real_time)), real_time);
	return err;
}
