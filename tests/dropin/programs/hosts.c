// SPDX-License-Identifier: MIT
/* Usage: hosts SCENARIO. Programs that work with libc alone, and that a preloaded library could break. */
#include <err.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#define THREADS 1000
#define GUARD 65536

static sem_t drawn, released;

static void draw(int count)
{
	static _Thread_local char bytes[16];

	while (count--)
		if (getrandom(bytes, sizeof(bytes), 0) != sizeof(bytes))
			abort();
}

static void draw_below_locals(void)
{
	volatile char locals[2048];

	locals[0] = 100;
	draw(locals[0]);
}

static void on_signal(int number)
{
	(void)number;
	draw_below_locals();
}

static stack_t guarded_stack(size_t size)
{
	char *memory = mmap(NULL, GUARD + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED || mprotect(memory + GUARD, size, PROT_READ | PROT_WRITE))
		err(1, "mmap");
	return (stack_t){ .ss_sp = memory + GUARD, .ss_size = size };
}

static void run_coroutine(stack_t stack)
{
	ucontext_t caller, coroutine;

	getcontext(&coroutine);
	coroutine.uc_stack = stack;
	coroutine.uc_link = &caller;
	makecontext(&coroutine, draw_below_locals, 0);
	swapcontext(&caller, &coroutine);
}

static void on_small_coroutine(void)
{
	run_coroutine(guarded_stack(4096));
}

/* It has no guard, so what lies below it must stay as it was. */
static void on_local_array(void)
{
	char memory[GUARD + 4096];

	memset(memory, 1, sizeof(memory));
	run_coroutine((stack_t){ .ss_sp = memory + GUARD, .ss_size = 4096 });
	for (size_t i = 0; i < GUARD; i++)
		if (memory[i] != 1)
			errx(1, "the stack overflowed");
}

static void on_small_signal_stack(void)
{
	stack_t stack = guarded_stack((sysconf(_SC_MINSIGSTKSZ) + 2048 + 4095) & ~4095UL);
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_ONSTACK };

	if (sigaltstack(&stack, NULL) || sigaction(SIGUSR1, &action, NULL) || raise(SIGUSR1))
		err(1, "cannot take the signal");
}

static void *draw_and_wait(void *unused)
{
	draw(100);
	sem_post(&drawn);
	sem_wait(&released);
	return unused;
}

static size_t count_mappings(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	size_t lines = 0;

	for (int c; maps && (c = getc(maps)) != EOF;)
		lines += c == '\n';
	return maps && !fclose(maps) ? lines : 0;
}

/* Prints how many mappings the threads took, since the kernel limits those. */
static void in_many_threads(void)
{
	size_t before = count_mappings();
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 65536);
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&thread, &small, draw_and_wait, NULL) || sem_wait(&drawn))
			errx(1, "cannot start thread %d", i);
	printf("%zu\n", count_mappings() - before);
}

#define ALLOW(call) \
	BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_##call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)

/* Long enough to cross many ticks, and then through the destructors. */
static void under_a_filter(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		ALLOW(getrandom),
		ALLOW(clock_gettime),
		ALLOW(exit_group),
		BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS),
	};
	struct sock_fprog filter = { sizeof(rules) / sizeof(*rules), rules };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		err(77, "no filter can be set here");
	draw(2000000);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenarios[] = {
		{ "coroutine", on_small_coroutine },
		{ "local-array", on_local_array },
		{ "signal-stack", on_small_signal_stack },
		{ "threads", in_many_threads },
		{ "filter", under_a_filter },
	};

	sem_init(&drawn, 0, 0);
	sem_init(&released, 0, 0);
	for (size_t i = 0; argc == 2 && i < sizeof(scenarios) / sizeof(*scenarios); i++) {
		if (!strcmp(argv[1], scenarios[i].name)) {
			scenarios[i].run();
			return 0;
		}
	}
	errx(2, "usage: hosts SCENARIO");
}
