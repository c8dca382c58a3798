// SPDX-License-Identifier: MIT
/* The module borrows the vector registers. No process may see its own change. */
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "device.h"

#define COMPETITORS 3
#define PREEMPTIONS 20
#define LONGEST_READ (256 * KIB)

/* Room for the most that any CPU has: 32 of 512 bits, and AVX-512's eight masks. */
struct registers {
	uint8_t vectors[32][64];
	uint64_t masks[8];
};

/* What happens between loading the registers and storing them: a read, then a busy loop. */
struct interval {
	int fd;
	size_t len;
	uint64_t spins;
};

static uint8_t output[LONGEST_READ];

/* Each is one asm statement, so that no compiled code runs while the registers are held. */
/* clang-format off */
#define LOW "0,1,2,3,4,5,6,7"
#define TO_15 LOW ",8,9,10,11,12,13,14,15"
#define TO_31 TO_15 ",16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define EACH(numbers, instruction) ".irp n," numbers "\n\t" instruction "\n\t.endr\n\t"

#ifdef __x86_64__
#define HOLD(load, store)                                                                        \
	__asm__ volatile(load "syscall\n1:\tdec %[spins]\n\tjns 1b\n\t" store                    \
		: "+&a"(result), [spins] "+&r"(interval.spins)                                   \
		: "D"(interval.fd), "S"(output), "d"(interval.len), [in] "r"(in), [out] "r"(out) \
		: "rcx", "r11", "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",  \
		  "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",   \
		  "xmm15")

static long hold_registers(const struct registers *in, struct registers *out,
			   struct interval interval)
{
	long result = SYS_read;

	if (__builtin_cpu_supports("avx512bw"))
		HOLD(EACH(TO_31, "vmovdqu64 64*\\n(%[in]), %%zmm\\n")
		     EACH(LOW, "kmovq 2048+8*\\n(%[in]), %%k\\n"),
		     EACH(TO_31, "vmovdqu64 %%zmm\\n, 64*\\n(%[out])")
		     EACH(LOW, "kmovq %%k\\n, 2048+8*\\n(%[out])"));
	else if (__builtin_cpu_supports("avx"))
		HOLD(EACH(TO_15, "vmovdqu 64*\\n(%[in]), %%ymm\\n"),
		     EACH(TO_15, "vmovdqu %%ymm\\n, 64*\\n(%[out])"));
	else
		HOLD(EACH(TO_15, "movdqu 64*\\n(%[in]), %%xmm\\n"),
		     EACH(TO_15, "movdqu %%xmm\\n, 64*\\n(%[out])"));
	return result;
}
#else
static long hold_registers(const struct registers *in, struct registers *out,
			   struct interval interval)
{
	register long result __asm__("x0") = interval.fd;
	register void *buffer __asm__("x1") = output;
	register size_t len __asm__("x2") = interval.len;
	register long number __asm__("x8") = SYS_read;

	__asm__ volatile(EACH(TO_31, "ldr q\\n, [%[in], #64*\\n]")
		"svc #0\n1:\tsubs %[spins], %[spins], #1\n\tb.pl 1b\n\t"
		EACH(TO_31, "str q\\n, [%[out], #64*\\n]")
		: "+&r"(result), [spins] "+&r"(interval.spins)
		: "r"(buffer), "r"(len), "r"(number), [in] "r"(in), [out] "r"(out)
		: "cc", "memory", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10",
		  "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21",
		  "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31");
	return result;
}
#endif
/* clang-format on */

static int open_pinned(void)
{
	pin_to(sched_getcpu());
	return open_node(O_RDONLY);
}

static bool registers_survive(struct interval interval, uint64_t *seed)
{
	struct registers before, after;

	seeded_fill(seed, (uint8_t *)&before, sizeof(before));
	/* Whatever this CPU lacks stays equal. */
	after = before;
	return hold_registers(&before, &after, interval) == (long)interval.len &&
	       !memcmp(&before, &after, sizeof(before));
}

CASE(a_read_keeps_the_callers_registers)
{
	static const size_t sizes[] = { 16, 4000, 4000, 4097, 16 * KIB, 70001, LONGEST_READ };
	int fd = open_pinned();
	uint64_t seed = 1;

	for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); i++) {
		if (!registers_survive((struct interval){ fd, sizes[i], 0 }, &seed))
			fail_msg("a read of %zu bytes failed or changed a register", sizes[i]);
		assert_filled(output, sizes[i]);
	}
}

/* Other requests start with keystream, which saves the registers for whatever follows it. */
CASE(so_does_one_that_starts_by_setting_a_key)
{
	const uint32_t flags = FASTRAND_FILE_PREDICTION_RESISTANCE;
	int fd = open_pinned();
	uint64_t seed = 1;

	assert_return_code(ioctl(fd, FASTRAND_IOC_SET_FLAGS, &flags), errno);
	for (int i = 0; i < 10; i++)
		assert_true(registers_survive((struct interval){ fd, 16, 0 }, &seed));
}

/* Loses the CPU to the other readers again and again, until it has been preempted enough. */
static bool survives_preemption(struct interval interval, uint64_t seed)
{
	struct rusage usage = { 0 };

	while (usage.ru_nivcsw < PREEMPTIONS)
		if (!registers_survive(interval, &seed) || getrusage(RUSAGE_SELF, &usage))
			return false;
	return true;
}

static void read_until_killed(int fd)
{
	while (read(fd, output, LONGEST_READ) > 0)
		;
	_exit(1);
}

CASE(preemption_among_readers_keeps_everyones_registers)
{
	int fd = open_pinned(), failures = 0, status;
	/* One is preempted mostly in its own code, and the others mostly inside their reads. */
	const struct interval intervals[COMPETITORS] = { { fd, 16, 1000000 },
							 { fd, LONGEST_READ, 0 },
							 { fd, 5000, 0 } };
	pid_t rival = fork();

	/* The last to finish still needs a reader to lose the CPU to. */
	assert_return_code(rival, errno);
	if (!rival)
		read_until_killed(fd);
	for (int i = 0; i < COMPETITORS; i++)
		if (!fork())
			_exit(!survives_preemption(intervals[i], i));
	for (int i = 0; i < COMPETITORS; i++)
		failures += wait(&status) < 0 || status;
	kill(rival, SIGKILL);
	waitpid(rival, NULL, 0);
	assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(a_read_keeps_the_callers_registers),
		cmocka_unit_test(so_does_one_that_starts_by_setting_a_key),
		cmocka_unit_test(preemption_among_readers_keeps_everyones_registers),
	};

	return RUN_CASES(cases, argc, argv);
}
