// SPDX-License-Identifier: MIT
/*
 * No descriptor is kept, since the program may close it or reuse its number. Each seed opens and
 * verifies the node again, and a page's mapping lasts without one.
 */
#include "device.h"

#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "clock.h"
#include "core/vmclock.h"
#include "kernel.h"
#include "node.h"

/* Looking for a missing node would be much of the cost of prediction resistance. */
#define MISSING_NODE_PAUSE_MS 50

const struct fastrand_page fr_no_page = { 0 };

static struct fr_node module_node = { .path = FASTRAND_DEVICE_PATH };
static struct fr_node vmclock_node = { .path = "/dev/vmclock0" };

static const volatile struct fastrand_page *_Atomic latest_page = &fr_no_page;
static const volatile u64 *_Atomic vmclock_word;

const volatile struct fastrand_page *fr_module_page(void)
{
	const volatile struct fastrand_page *page = latest_page;

	return page->flags & FASTRAND_PAGE_UNLOADED ? &fr_no_page : page;
}

const volatile u64 *fr_vmclock_word(void)
{
	return vmclock_word;
}

static void *map_page(int fd, off_t index)
{
	void *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, index * getpagesize());

	return page == MAP_FAILED ? NULL : page;
}

static void map_module_page(int fd)
{
	const volatile struct fastrand_page *old = latest_page;
	struct fastrand_page *page;

	if (old != &fr_no_page && !(old->flags & FASTRAND_PAGE_UNLOADED))
		return;
	page = map_page(fd, 0);
	if (page &&
	    (!page->generation || !atomic_compare_exchange_strong(&latest_page, &old, page)))
		munmap(page, getpagesize());
}

static void map_vmclock_page(int fd, off_t index)
{
	void *page = map_page(fd, index);
	const volatile u64 *none = NULL, *word = page ? fr_vmclock_witness(page) : NULL;

	if (page && (!word || !atomic_compare_exchange_strong(&vmclock_word, &none, word)))
		munmap(page, getpagesize());
}

static int use_module(int fd, u8 *out, size_t len)
{
	struct fastrand_device_info info = { 0 };
	long got;

	if (ioctl(fd, FASTRAND_IOC_GET_INFO, &info) || info.magic != FASTRAND_DEVICE_MAGIC)
		return -ENODEV;
	map_module_page(fd);
	if (!vmclock_word && fr_module_page()->flags & FASTRAND_PAGE_VMCLOCK)
		map_vmclock_page(fd, 1);
	got = fr_read_file(fd, out, len);
	if (got < 0)
		return (int)got;
	return (size_t)got == len ? 0 : -EIO;
}

static int visit_module(const void *user, u8 *out, size_t len)
{
	int fd = fr_node_open(&module_node, user), err;

	if (fd < 0)
		return fd;
	err = use_module(fd, out, len);
	fr_node_close(&module_node, user, fd);
	return err;
}

static void visit_vmclock(const void *user)
{
	int fd = fr_node_open(&vmclock_node, user);

	if (fd < 0)
		return;
	map_vmclock_page(fd, 0);
	fr_node_close(&vmclock_node, user, fd);
}

int fr_devices_visit(const void *user, u8 *out, size_t len)
{
	static _Atomic u64 missing_at;
	u64 then = missing_at, now;
	int err = fr_read_monotonic_ms(&now);

	if (err)
		return err;
	if (then && now - then < MISSING_NODE_PAUSE_MS)
		return -ENOENT;
	err = visit_module(user, out, len);
	if (!vmclock_word)
		visit_vmclock(user);
	if (err == -ENOENT)
		missing_at = now;
	return err;
}

void fr_devices_forget_user(const void *user)
{
	fr_node_forget_user(&module_node, user);
	fr_node_forget_user(&vmclock_node, user);
}
