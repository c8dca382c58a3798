// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/spinlock.h>

#include "core/vmclock.h"
#include "firmware.h"
#include "generation.h"
#include "restore.h"
#include "witness.h"

/* The page is 4 KiB on every hypervisor, whatever the size of the guest's own pages. */
#define VMCLOCK_SIZE SZ_4K

static const struct fr_vmgenid absent;

struct fr_witnesses fr_witnesses __read_mostly = { &absent, &absent.words[0] };
static DEFINE_RAW_SPINLOCK(seen_lock);
static void *vmgenid_mapping __ro_after_init, *vmclock_mapping __ro_after_init;
/* Otherwise the witness is vmclock's marker of disruptions, which a live migration changes too. */
static bool vmclock_counts_clones __ro_after_init;

bool fr_witnesses_count_clones(void)
{
	return vmgenid_mapping || vmclock_counts_clones;
}

bool fr_vmgenid_is_watched(void)
{
	return vmgenid_mapping;
}

bool fr_vmclock_is_watched(void)
{
	return vmclock_mapping;
}

void fr_vmgenid_read(struct fr_vmgenid *id)
{
	id->words[0] = fr_witnesses.vmgenid->words[0];
	id->words[1] = fr_witnesses.vmgenid->words[1];
}

bool fr_witnesses_check(void)
{
	bool changed, is_clone = false;
	struct fr_vmgenid id;
	unsigned long flags;
	u64 vmclock;

	if (likely(!fr_witnesses_changed()))
		return false;
	raw_spin_lock_irqsave(&seen_lock, flags);
	changed = fr_witnesses_changed();
	if (changed) {
		/* Read before the rise, so that another restore in between brings another. */
		fr_vmgenid_read(&id);
		vmclock = *fr_witnesses.vmclock;
		is_clone = memcmp(&id, &fr_witnesses.seen_vmgenid, sizeof(id)) ||
			   vmclock_counts_clones;
		fr_generation_raise(FR_CAUSE_CLONE);
		/* Whoever finds the witnesses seen must find the generation raised. */
		smp_wmb();
		WRITE_ONCE(fr_witnesses.seen_vmgenid.words[0], id.words[0]);
		WRITE_ONCE(fr_witnesses.seen_vmgenid.words[1], id.words[1]);
		WRITE_ONCE(fr_witnesses.seen_vmclock, vmclock);
		memzero_explicit(&id, sizeof(id));
	}
	raw_spin_unlock_irqrestore(&seen_lock, flags);
	if (changed)
		fr_restore_follow(is_clone ? FR_NEW_CLONE : FR_SAME_MACHINE);
	return changed;
}

static void *__init map_device(const char *name, const struct resource *memory, size_t size)
{
	void *mapping = NULL;

	/* The hypervisor writes it in the clear, even to a guest whose memory is encrypted. */
	if (resource_size(memory) >= size && IS_ALIGNED(memory->start, sizeof(u64)))
		mapping = memremap(memory->start, size, MEMREMAP_WB | MEMREMAP_DEC);
	if (!mapping)
		pr_warn("cannot map %s at %pR, so it is not watched\n", name, memory);
	return mapping;
}

static void __init watch_vmgenid(void)
{
	struct resource memory;

	if (!fr_firmware_find_vmgenid(&memory))
		return;
	vmgenid_mapping = map_device("VMGENID", &memory, FR_VMGENID_SIZE);
	if (!vmgenid_mapping)
		return;
	fr_witnesses.vmgenid = vmgenid_mapping;
	fr_vmgenid_read(&fr_witnesses.seen_vmgenid);
}

static void __init watch_vmclock(void)
{
	const volatile u64 *word;
	struct resource memory;
	void *mapping;

	if (!fr_firmware_find_vmclock(&memory))
		return;
	mapping = map_device("vmclock", &memory, VMCLOCK_SIZE);
	if (!mapping)
		return;
	word = fr_vmclock_witness(mapping);
	if (!word) {
		pr_warn("vmclock at %pR has an unknown layout, so it is not watched\n", &memory);
		memunmap(mapping);
		return;
	}
	vmclock_mapping = mapping;
	vmclock_counts_clones = fr_vmclock_has_generation(mapping);
	fr_witnesses.vmclock = word;
	fr_witnesses.seen_vmclock = *word;
	/* A larger page than vmclock's would show users its neighbours, perhaps VMGENID too. */
	if (PAGE_ALIGNED(memory.start) && resource_size(&memory) >= PAGE_SIZE)
		fr_page_offer_vmclock(memory.start);
}

void __init fr_witnesses_init(void)
{
	watch_vmgenid();
	watch_vmclock();
}

void fr_witnesses_exit(void)
{
	/* A resume may yet queue the work item, which reads the ID. */
	WRITE_ONCE(fr_witnesses.vmgenid, &absent);
	fr_restore_wait();
	if (vmgenid_mapping)
		memunmap(vmgenid_mapping);
	if (vmclock_mapping)
		memunmap(vmclock_mapping);
	memzero_explicit(&fr_witnesses.seen_vmgenid, sizeof(fr_witnesses.seen_vmgenid));
}
