// SPDX-License-Identifier: GPL-2.0
/*
 * Clones of a virtual machine, and what can be promised about them.
 *
 * Every read looks at the witnesses itself, and so does every busy CPU (timers.c). An idle machine
 * learns of a clone from the kernel's notice or ACPI's notification. Where neither can come, it is
 * woken to look.
 */
#include <linux/acpi.h>
#include <linux/platform_device.h>
#include <linux/random.h>
#include <linux/workqueue.h>

#include "clone.h"
#include "compat.h"
#include "firmware.h"
#include "generation.h"
#include "restore.h"
#include "timers.h"
#include "witness.h"

#define POLL_INTERVAL (HZ / 10)

/* Registering for the kernel's notice succeeds even where no driver could ever send one. */
static bool driver_is_bound;
/* NULL unless this module receives the VMGENID device's notifications. */
static acpi_handle notifying_device __ro_after_init;
static bool reads_differ_at_once __ro_after_init;

static bool has_witness(void)
{
	return fr_vmgenid_is_watched() || fr_vmclock_is_watched();
}

bool fr_clones_detected(void)
{
	return has_witness() || READ_ONCE(driver_is_bound);
}

const char *fr_clone_detection_level(void)
{
	if (reads_differ_at_once)
		return "immediate";
	return fr_clones_detected() ? "reported" : "none";
}

const char *fr_clone_detection_source(void)
{
	static const char *const names[2][2][2] = {
		{ { "none", "kernel" }, { "vmclock", "vmclock kernel" } },
		{ { "vmgenid", "vmgenid kernel" },
		  { "vmgenid vmclock", "vmgenid vmclock kernel" } },
	};

	return names[fr_vmgenid_is_watched()][fr_vmclock_is_watched()][READ_ONCE(driver_is_bound)];
}

const char *fr_kernel_protection(void)
{
	bool follows_witness = fr_restore_reseeds_kernel() && has_witness();

	if (follows_witness && reads_differ_at_once)
		return "module";
	if (READ_ONCE(driver_is_bound))
		return "notice";
	return follows_witness ? "clocks" : "none";
}

static void poll_witnesses(struct work_struct *work)
{
	fr_witnesses_check();
	if (has_witness() && !notifying_device && !READ_ONCE(driver_is_bound))
		queue_delayed_work(system_power_efficient_wq, to_delayed_work(work), POLL_INTERVAL);
}

static DECLARE_DELAYED_WORK(poll_work, poll_witnesses);

static void publish_detection(void)
{
	u32 flags = (fr_clones_detected() ? FASTRAND_PAGE_CLONES_DETECTED : 0) |
		    (fr_page_offers_vmclock() ? FASTRAND_PAGE_VMCLOCK : 0) |
		    (reads_differ_at_once ? FASTRAND_PAGE_READS_DIFFER_AT_ONCE : 0);

	WRITE_ONCE(fr_page->flags, flags);
	queue_delayed_work(system_power_efficient_wq, &poll_work, 0);
}

/* Even if a witness came first: the kernel's own generator has only now reseeded. */
static int kernel_reported_clone(struct notifier_block *block, unsigned long event, void *unused)
{
	if (!fr_witnesses_check())
		fr_generation_raise(FR_CAUSE_CLONE);
	if (!fr_witnesses_count_clones())
		fr_restore_follow(FR_NEW_CLONE);
	return NOTIFY_DONE;
}

static struct notifier_block clone_notifier = { .notifier_call = kernel_reported_clone };

static void acpi_reported_clone(acpi_handle device, u32 event, void *unused)
{
	fr_witnesses_check();
}

static void set_driver_bound(bool bound)
{
	WRITE_ONCE(driver_is_bound, bound);
	publish_detection();
}

/* The device is locked, so its driver cannot change. */
static bool is_vmgenid(const struct device *device)
{
	return device->driver && !strcmp(device->driver->name, "vmgenid");
}

static int follow_driver(struct notifier_block *block, unsigned long event, void *device)
{
	if (event == BUS_NOTIFY_BOUND_DRIVER && is_vmgenid(device)) {
		/* The kernel will never report a clone made while no driver was bound. */
		fr_generation_raise(FR_CAUSE_CLONE);
		set_driver_bound(true);
	} else if (event == BUS_NOTIFY_UNBIND_DRIVER && is_vmgenid(device)) {
		set_driver_bound(false);
	}
	return NOTIFY_DONE;
}

static int __init note_bound_driver(struct device *device, void *unused)
{
	device_lock(device);
	if (is_vmgenid(device))
		set_driver_bound(true);
	device_unlock(device);
	return 0;
}

/* Older kernels bind the driver on the ACPI bus, and newer ones on the platform bus. */
static struct watched_bus {
	fr_bus bus;
	struct notifier_block notifier;
} platform_watch = { .notifier.notifier_call = follow_driver },
  acpi_watch = { .notifier.notifier_call = follow_driver };

static int __init watch_bus(struct watched_bus *watched, fr_bus bus)
{
	int err = bus_register_notifier(bus, &watched->notifier);

	if (err)
		return err;
	watched->bus = bus;
	return bus_for_each_dev(bus, NULL, NULL, note_bound_driver);
}

static void unwatch_bus(struct watched_bus *watched)
{
	if (watched->bus)
		bus_unregister_notifier(watched->bus, &watched->notifier);
}

/* The ACPI bus is not exported, so it is reached through the device, by its two standard IDs. */
static int __init watch_acpi_bus(void)
{
	int err = 0;
#ifdef CONFIG_ACPI
	struct acpi_device *device = acpi_dev_get_first_match_dev("VM_GEN_COUNTER", NULL, -1) ?:
					     acpi_dev_get_first_match_dev("VMGENCTR", NULL, -1);

	if (device) {
		err = watch_bus(&acpi_watch, device->dev.bus);
		acpi_dev_put(device);
	}
#endif
	return err;
}

static void __init listen_to_acpi(void)
{
	acpi_handle device = fr_firmware_vmgenid_handle();

	if (device && ACPI_SUCCESS(acpi_install_notify_handler(device, ACPI_DEVICE_NOTIFY,
							       acpi_reported_clone, NULL)))
		notifying_device = device;
}

static bool __init cpu_has_random_instruction(void)
{
	unsigned long word;

	return fr_cpu_seed(&word) || arch_get_random_longs(&word, 1);
}

int __init fr_clone_init(void)
{
	int err;

	fr_witnesses_init();
	/* vmclock shows the same value in every clone, so something else must tell them apart. */
	reads_differ_at_once = fr_vmgenid_is_watched() ||
			       (fr_vmclock_is_watched() && cpu_has_random_instruction());
	listen_to_acpi();
	publish_detection();

	err = register_random_vmfork_notifier(&clone_notifier);
	/* Without the option, that was a stub, and there is no driver to follow. */
	if (!err && IS_ENABLED(CONFIG_VMGENID))
		err = watch_bus(&platform_watch, &platform_bus_type) ?: watch_acpi_bus();
	if (!err && has_witness()) {
		err = fr_timers_init();
		/* The machine may have been cloned before the module was loaded. */
		fr_restore_follow(FR_SAME_MACHINE);
	}
	if (err)
		fr_clone_exit();
	return err;
}

void fr_clone_exit(void)
{
	fr_timers_exit();
	unwatch_bus(&acpi_watch);
	unwatch_bus(&platform_watch);
	unregister_random_vmfork_notifier(&clone_notifier);
	if (notifying_device)
		acpi_remove_notify_handler(notifying_device, ACPI_DEVICE_NOTIFY,
					   acpi_reported_clone);
	cancel_delayed_work_sync(&poll_work);
	fr_witnesses_exit();
}
