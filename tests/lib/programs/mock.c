// SPDX-License-Identifier: MIT
#include "mock.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/selftest.h"
#include "lib/draw/forks.h"
#include "lib/draw/memory.h"
#include "lib/seed/kernel.h"
#include "lib/seed/vdso.h"

/* On a 32-bit system, glibc gives the call another name where time_t has 64 bits. */
#if defined(__TIMESIZE) && __TIMESIZE == 32
#define __real_clock_gettime __real___clock_gettime64
#define __wrap_clock_gettime __wrap___clock_gettime64
#endif

/* The build wraps each name that it finds here. */
#define WRAP(name) extern __typeof__(name) __real_##name, __wrap_##name
WRAP(clock_gettime);
WRAP(fr_cpu_random);
WRAP(fr_devices_read);
WRAP(fr_find_tick);
WRAP(fr_forked_since);
WRAP(fr_kernel_entropy);
WRAP(fr_kernel_reports_clones);
WRAP(fr_map_secret);
WRAP(fr_module_page);
WRAP(fr_selftest);
WRAP(fr_vdso_generation);
WRAP(fr_vmclock_word);

volatile struct mock mock;

static void fork_and_wait(void)
{
	pid_t child = fork();

	if (!child)
		_exit(0);
	if (child < 0 || waitpid(child, NULL, 0) != child)
		abort();
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
	if (mock.clocks_fail)
		return -1;
	if (clock == CLOCK_REALTIME_COARSE) {
		mock.nanoseconds += mock.clock_step;
		if (mock.fork_at_clock && !--mock.fork_at_clock)
			fork_and_wait();
	}
	if (!mock.seconds)
		return __real_clock_gettime(clock, now);
	*now = (struct timespec){ (time_t)mock.seconds, (long)mock.nanoseconds };
	return 0;
}

const volatile struct fr_tick *__wrap_fr_find_tick(const volatile u64 **guard, bool may_search)
{
	*guard = NULL;
	if (mock.tick_is_hidden)
		return NULL;
	return mock.seconds ? (const volatile struct fr_tick *)&mock.seconds :
			      __real_fr_find_tick(guard, may_search);
}

static bool module_is_loaded(void)
{
	return mock.page.generation && !(mock.page.flags & FASTRAND_PAGE_UNLOADED);
}

int __wrap_fr_devices_read(u8 *out, size_t len)
{
	if (!module_is_loaded())
		return mock.entropy_byte ? -ENOENT : __real_fr_devices_read(out, len);
	mock.device_reads++;
	if (len)
		memset(out, 0xdd, len);
	return 0;
}

const volatile struct fastrand_page *__wrap_fr_module_page(void)
{
	if (module_is_loaded())
		return &mock.page;
	return mock.entropy_byte ? &fr_no_page : __real_fr_module_page();
}

const volatile u64 *__wrap_fr_vmclock_word(void)
{
	if (mock.vmclock)
		return &mock.vmclock;
	return mock.entropy_byte ? NULL : __real_fr_vmclock_word();
}

bool __wrap_fr_cpu_random(u8 out[FR_CPU_RANDOM_SIZE])
{
	if (!mock.entropy_byte)
		return __real_fr_cpu_random(out);
	memset(out, (int)mock.cpu_byte, FR_CPU_RANDOM_SIZE);
	return mock.cpu_byte;
}

const volatile u64 *__wrap_fr_vdso_generation(void)
{
	if (!mock.entropy_byte)
		return __real_fr_vdso_generation();
	return mock.vdso_generation ? &mock.vdso_generation : NULL;
}

bool __wrap_fr_kernel_reports_clones(void)
{
	return mock.entropy_byte ? mock.vmgenid : __real_fr_kernel_reports_clones();
}

bool __wrap_fr_forked_since(unsigned long ended_then)
{
	return mock.forks ? mock.forks-- : __real_fr_forked_since(ended_then);
}

int __wrap_fr_map_secret(u8 **memory, size_t size, bool wipe_on_fork)
{
	if (wipe_on_fork && mock.fork_cannot_wipe)
		return -ENOTSUP;
	return __real_fr_map_secret(memory, size, wipe_on_fork);
}

int __wrap_fr_kernel_entropy(u8 *out, size_t len)
{
	if (mock.entropy_error)
		return (int)mock.entropy_error;
	if (mock.entropy_byte)
		memset(out, (int)mock.entropy_byte++, len);
	else if (__real_fr_kernel_entropy(out, len))
		abort();
	if (mock.seed_descriptor && write((int)mock.seed_descriptor, out, len) != (ssize_t)len)
		abort();
	if (mock.raises) {
		mock.raises--;
		mock.page.generation++;
	}
	return 0;
}

int __wrap_fr_selftest(struct fr_generator *gen, u8 scratch[FR_SELFTEST_SCRATCH])
{
	mock.selftests_run++;
	if (!mock.selftests_fail)
		return __real_fr_selftest(gen, scratch);
	mock.selftests_fail--;
	return -EBADMSG;
}
