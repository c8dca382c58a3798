// SPDX-License-Identifier: MIT
/*
 * No descriptor is kept, since the program may close it or reuse its number. Each seed opens and
 * verifies the node again, and a page's mapping lasts without one.
 */
#include "device.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "core/vmclock.h"
#include "kernel.h"
#include "tick.h"

#define VMCLOCK_PATH "/dev/vmclock0"
#define MISC_DEVICE_MAJOR 10
/* Looking for a missing module at every seed would be much of the cost of prediction resistance. */
#define SEARCH_PAUSE_MS 50

FR_DATA const struct fastrand_page fr_no_page = { 0 };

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

static bool is_misc_device(const struct stat *file)
{
	return S_ISCHR(file->st_mode) && major(file->st_rdev) == MISC_DEVICE_MAJOR;
}

/*
 * A handler that left by longjmp would leak the descriptor. Signals that the thread itself causes
 * stay open, since a blocked one kills, and some sandboxes serve openat from a SIGSYS handler.
 */
static int block_signals(sigset_t *usual)
{
	static const u8 synchronous[] = { SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP };
	sigset_t blocked;

	sigfillset(&blocked);
	for (size_t i = 0; i < sizeof(synchronous); i++)
		sigdelset(&blocked, synchronous[i]);
	return -pthread_sigmask(SIG_BLOCK, &blocked, usual);
}

static int use_vmclock(int fd, u8 *out FR_UNUSED, size_t len FR_UNUSED)
{
	map_vmclock_page(fd, 0);
	return 0;
}

static int with_node(const char *path, int (*use)(int, u8 *, size_t), u8 *out, size_t len)
{
	struct stat file;
	sigset_t usual;
	int fd, err;

	/* Merely opening a FIFO or a terminal has effects. */
	if (stat(path, &file))
		return -errno;
	err = is_misc_device(&file) ? block_signals(&usual) : -ENODEV;
	if (err)
		return err;
	err = fd = fr_open_file(path, 0);
	if (fd >= 0) {
		err = !fstat(fd, &file) && is_misc_device(&file) ? use(fd, out, len) : -ENODEV;
		fr_close_file(fd);
	}
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return err;
}

int fr_devices_read(u8 *out, size_t len)
{
	static _Alignas(8) _Atomic u64 searched_at_ms;
	static _Atomic int search_error;
	int err = search_error;
	u64 now;

	if (fr_read_tick(&now))
		return -ETIME;
	if (err && fr_tick_ms(now) - searched_at_ms < SEARCH_PAUSE_MS)
		return err;
	err = with_node(FASTRAND_DEVICE_PATH, use_module, out, len);
	if (!vmclock_word)
		with_node(VMCLOCK_PATH, use_vmclock, NULL, 0);
	searched_at_ms = fr_tick_ms(now);
	search_error = fr_module_page() == &fr_no_page ? err : 0;
	return err;
}
