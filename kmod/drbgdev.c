// SPDX-License-Identifier: GPL-2.0
/* The module's entry: each part starts in order, and stops in reverse. */
#include <linux/delay.h>
#include <linux/module.h>

#include "backend.h"
#include "clone.h"
#include "compat.h"
#include "control.h"
#include "cpus.h"
#include "generation.h"
#include "health.h"
#include "node.h"
#include "pool.h"
#include "restore.h"

/* An open that was refused a moment ago still has to let go of the file operations. */
static void __init wait_for_refused_opens(void)
{
#ifdef CONFIG_MODULE_UNLOAD
	while (module_refcount(THIS_MODULE) > 1)
		msleep(20);
#endif
}

static int __init fastrand_init(void)
{
	int err = fr_backends_init();

	if (err)
		return err;
	fr_health_init();
	err = fr_restore_init();
	if (err)
		goto fail;
	err = fr_generation_init();
	if (err)
		goto undo_restore;
	err = fr_clone_init();
	if (err)
		goto undo_generation;
	err = fr_cpus_init();
	if (err)
		goto undo_clone;
	err = fr_control_init();
	if (err)
		goto undo_cpus;
	err = fr_nodes_init();
	if (err)
		goto undo_control;
	pr_info("self-tests passed; detection of clones of a virtual machine: %s (source: %s)\n",
		fr_clone_detection_level(), fr_clone_detection_source());
	return 0;

undo_control:
	fr_control_exit();
	wait_for_refused_opens();
undo_cpus:
	fr_cpus_exit();
undo_clone:
	fr_clone_exit();
undo_generation:
	fr_generation_exit();
undo_restore:
	fr_restore_exit();
fail:
	pr_err("cannot start (error %d)\n", err);
	return err;
}

static void __exit fastrand_exit(void)
{
	fr_nodes_exit();
	fr_control_exit();
	fr_cpus_exit();
	fr_clone_exit();
	fr_generation_exit();
	fr_restore_exit();
	fr_pool_wipe();
}

module_init(fastrand_init);
module_exit(fastrand_exit);
MODULE_DESCRIPTION("Fast per-CPU cryptographic random devices");
MODULE_LICENSE("GPL");
MODULE_VERSION(FASTRAND_VERSION);
