// SPDX-License-Identifier: MIT
#include "mock.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/selftest.h"
#include "lib/device.h"
#include "lib/forks.h"
#include "lib/kernel.h"
#include "lib/memory.h"
#include "lib/processor.h"
#include "lib/vdso.h"
#include "lib/vmgenid.h"

/* The build wraps each name that it finds here. */
#define WRAP(name) extern __typeof__(name) __real_##name, __wrap_##name
WRAP(clock_gettime);
WRAP(fr_cpu_random);
WRAP(fr_devices_visit);
WRAP(fr_forked_since);
WRAP(fr_kernel_entropy);
WRAP(fr_kernel_reports_clones);
WRAP(fr_module_page);
WRAP(fr_selftest);
WRAP(fr_state_map);
WRAP(fr_vdso_draw);
WRAP(fr_vdso_exists);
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
	bool real = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
	int64_t ms = real ? mock.real_ms : mock.monotonic_ms;

	if (mock.clocks_fail)
		return -1;
	/* Between two requests, which is where the coarse clock is read. */
	if (clock == CLOCK_REALTIME_COARSE && mock.fork_at_clock && !--mock.fork_at_clock)
		fork_and_wait();
	if (!ms)
		return __real_clock_gettime(clock, now);
	*now = (struct timespec){ ms / 1000, ms % 1000 * 1000000 };
	return 0;
}

static bool module_is_loaded(void)
{
	return mock.page.generation && !(mock.page.flags & FASTRAND_PAGE_UNLOADED);
}

int __wrap_fr_devices_visit(const void *user, u8 *out, size_t len)
{
	if (!module_is_loaded())
		return mock.entropy_byte ? -ENOENT : __real_fr_devices_visit(user, out, len);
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

bool __wrap_fr_vdso_exists(void)
{
	return mock.entropy_byte ? mock.vdso_generation : __real_fr_vdso_exists();
}

bool __wrap_fr_vdso_draw(void *state, u8 *out, size_t len)
{
	if (!mock.entropy_byte)
		return __real_fr_vdso_draw(state, out, len);
	memset(out, (u8)mock.vdso_generation, len);
	return true;
}

const volatile u64 *__wrap_fr_vdso_generation(void *state)
{
	if (!mock.entropy_byte)
		return __real_fr_vdso_generation(state);
	return mock.vdso_is_unknown ? NULL : &mock.vdso_generation;
}

bool __wrap_fr_kernel_reports_clones(void)
{
	return mock.entropy_byte ? mock.vmgenid : __real_fr_kernel_reports_clones();
}

bool __wrap_fr_forked_since(unsigned long mark)
{
	return mock.forks ? mock.forks-- : __real_fr_forked_since(mark);
}

int __wrap_fr_state_map(struct fr_state **state, size_t buffer_size, bool wipe_on_fork)
{
	if (wipe_on_fork && mock.fork_cannot_wipe)
		return -ENOTSUP;
	return __real_fr_state_map(state, buffer_size, wipe_on_fork);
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
