// SPDX-License-Identifier: MIT
/*
 * Signal handlers that interrupt a call. On x86-64 the trap flag raises SIGTRAP after every
 * instruction, so that each moment of the call gets its turn.
 */
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>

#include "lib/draw/claim.h"
#include "lib/draw/thread.h"
#include "mock.h"
#include "support.h"

#define MAX_STEPS 200000
#define TRAP_FLAG 0x100

/* The ways through a call. */
enum path {
	FROM_BUFFER,
	REFILL,
	BULK,
	RESEED,
	LONE,
	NEW_TICK,
	PATHS
};

static struct fastrand_rng *rng;
static volatile size_t step;
static void (*at_each_step)(void);
static ucontext_t *interrupted;
static uint64_t output[4];
static size_t output_len;

#ifdef __x86_64__
#define change_flags(operation)                                                              \
	__asm__ __volatile__("lea -128(%%rsp), %%rsp; pushf; " operation ", (%%rsp); popf; " \
			     "lea 128(%%rsp), %%rsp"                                         \
			     :                                                               \
			     :                                                               \
			     : "cc", "memory")
#define start_stepping() change_flags("orq $0x100")
#define stop_stepping() change_flags("andq $~0x100")
#define resume_without_stepping() (interrupted->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG)
#else
#define start_stepping() skipped("stepping through a call needs x86-64")
#define stop_stepping()
#define resume_without_stepping()
#endif

static struct fastrand_rng *handle_in_use(void)
{
	return rng ? rng : fr_thread_rng();
}

static void on_trap(int signal, siginfo_t *info, void *context)
{
	(void)signal;
	(void)info;
	interrupted = context;
	require(++step < MAX_STEPS);
	at_each_step();
}

/* The clock stands still, or the slow stepping would turn every path into a reseed. */
static void set_up(enum path path, void (*action)(void))
{
	struct sigaction trap = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };

	mock.page.generation += 1;
	mock.seconds = 1;
	require(!sigaction(SIGTRAP, &trap, NULL));
	at_each_step = action;
	fastrand_rng_free(rng);
	rng = path == FROM_BUFFER ? NULL : new_instance(64);
	output_len = path == BULK ? 32 : 16;
	/* The buffer is left with 8 bytes: half of the output for a refill, too few for bulk. */
	for (int i = 0; i < (path == REFILL || path == BULK || path == NEW_TICK ? 7 : 1); i++)
		draw_and_record(rng, 8);
	if (path == RESEED)
		mock.page.generation++;
	if (path == LONE || path == NEW_TICK)
		mock.nanoseconds++;
	memset(output, 0, sizeof(output));
	step = 0;
}

static FR_NOINLINE void step_through_call(void)
{
	start_stepping();
	fastrand_rng_bytes(rng, output, output_len);
	stop_stepping();
}

static void do_nothing(void)
{
}

/* Every moment of the fast path, and so many of a longer one. */
static size_t stride_for(enum path path, size_t moments)
{
	set_up(path, do_nothing);
	step_through_call();
	require(step > 20);
	return path == FROM_BUFFER ? 1 : step / moments + 1;
}

static size_t stride, chosen_step;

static void draw_if_interrupting(void)
{
	/* Until the call takes the state, a draw would only change which path it is on. */
	if (step % stride == 0 && (!rng || rng->owner))
		draw_and_record(rng, 16);
}

static void a_handler_draws_at_every_moment(void)
{
	for (enum path path = 0; path < PATHS; path++) {
		stride = stride_for(path, 2000);
		set_up(path, draw_if_interrupting);
		step_through_call();
		record(output, output_len);
		draw_and_record(rng, 16);
	}
}

static bool is_child;
static uint64_t output_at_fork[4];

static void fork_here(void)
{
	pid_t child;

	if (step % stride)
		return;
	memcpy(output_at_fork, output, sizeof(output));
	child = fork();
	if (child) {
		require_success_of(child);
		return;
	}
	is_child = true;
	resume_without_stepping();
	if (step / stride % 2)
		draw_and_record(rng, 16);
}

/* A fork once the output is complete is no different from one after the call. */
static void record_unless_older_than_fork(void)
{
	bool is_older = is_child && !memcmp(output, output_at_fork, sizeof(output));

	if (!is_older || !output[0] || !output[output_len / 8 - 1])
		record(output, output_len);
}

static void a_handler_forks_at_every_moment(void)
{
	for (enum path path = 0; path < PATHS; path++) {
		stride = stride_for(path, 400);
		set_up(path, fork_here);
		step_through_call();
		record_unless_older_than_fork();
		for (int i = 0; i < 5; i++)
			draw_and_record(rng, 16);
		if (is_child)
			_exit(0);
	}
}

static sigjmp_buf way_out;

static void fork_and_wait(void)
{
	pid_t child = fork();

	if (!child)
		_exit(0);
	require_success_of(child);
}

static void fork_at_chosen_step(void)
{
	if (step == chosen_step)
		fork_and_wait();
}

/* The child has a copy of the stack. A fork by another thread gives it the same. */
static void a_fork_within_a_request_ends_the_parents_seed(void)
{
	for (enum path path = REFILL; path <= BULK; path++) {
		uint64_t seeds;

		chosen_step = stride_for(path, 2);
		set_up(path, fork_at_chosen_step);
		seeds = rng->state->seeds;
		step_through_call();
		require(rng->state->seeds == seeds + 1);

		fork_and_wait();
		draw_and_record(rng, 4096);
		require(rng->state->seeds == seeds + 1);
	}
}

static void jump_out(void)
{
	if (step == chosen_step)
		siglongjmp(way_out, 1);
}

static FR_NOINLINE void draw_far_down_the_stack(void)
{
	uint64_t deep[1024];

	require(!fastrand_rng_reseed(rng, NULL, 0));
	fastrand_rng_bytes(rng, deep, 16);
	record(deep, 16);
}

/* From near the abandoned call's frame the state is taken back, and none of it is trusted. */
static void require_fresh_state_if_abandoned(void)
{
	const struct fastrand_rng *handle = handle_in_use();
	const u8 *key = handle->state->generator.key;
	u64 old_key = fr_load_le64(key);
	bool abandoned = handle->owner;

	require(!(status_of(rng).flags & FASTRAND_STATUS_STATELESS));
	require(!abandoned || fr_load_le64(key) != old_key);
}

static void a_handler_jumps_out_at_every_moment(void)
{
	for (volatile enum path path = 0; path < PATHS; path++) {
		stride = stride_for(path, 12);
		for (chosen_step = 1;; chosen_step += stride) {
			set_up(path, jump_out);
			if (!sigsetjmp(way_out, 1)) {
				step_through_call();
				break;
			}
			/* The program can see what the abandoned call wrote. */
			for (size_t i = 0; i < FR_ARRAY_SIZE(output); i++)
				if (output[i] >> 32 && (u32)output[i])
					record(&output[i], 8);
			draw_far_down_the_stack();
			require_fresh_state_if_abandoned();
			for (int i = 0; i < 5; i++)
				draw_and_record(rng, 16);
		}
	}
}

static bool output_was_complete;

static void raise_generation(void)
{
	if (step != chosen_step)
		return;
	output_was_complete = output[0] && output[output_len / 8 - 1];
	mock.page.generation++;
	resume_without_stepping();
}

static void the_generation_rises_at_every_moment(void)
{
	for (enum path path = 0; path < PATHS; path++) {
		stride = stride_for(path, 12);
		for (chosen_step = 1;; chosen_step += stride) {
			set_up(path, raise_generation);
			step_through_call();
			if (step < chosen_step)
				break;
			record(output, output_len);
			require(output_was_complete ||
				handle_in_use()->state->record.module_generation ==
					mock.page.generation);
		}
	}
}

static void reseed_at_chosen_step(void)
{
	if (step == chosen_step)
		require(!fastrand_rng_reseed(rng, "more", 4));
}

static void require_a_seed_with_all_input_since(uint64_t seeds)
{
	draw_and_record(rng, 8);
	require(handle_in_use()->state->seeds > seeds);
	for (size_t i = 0; i < FR_DEFERRED_WORDS; i++)
		require(!handle_in_use()->deferred_input[i]);
}

static void a_handler_reseeds_at_every_moment(void)
{
	for (enum path path = 0; path < PATHS; path++) {
		stride = stride_for(path, 12);
		for (chosen_step = 1;; chosen_step += stride) {
			uint64_t seeds;

			set_up(path, reseed_at_chosen_step);
			seeds = handle_in_use()->state->seeds;
			step_through_call();
			if (step < chosen_step)
				break;
			record(output, output_len);
			require_a_seed_with_all_input_since(seeds);
		}
	}
}

static ucontext_t first_context, second_context;
static size_t steps_of_second;

static void draw_in_second_context(void)
{
	uint64_t own[2] = { 0 };

	start_stepping();
	fastrand_bytes(own, sizeof(own));
	stop_stepping();
	record(own, sizeof(own));
	steps_of_second = 0;
}

/* The first context stops at the chosen step, and goes on once the second has taken so many. */
static void switch_contexts(void)
{
	if (step != chosen_step && (!steps_of_second || step != chosen_step + steps_of_second))
		return;
	resume_without_stepping();
	if (step == chosen_step)
		swapcontext(&first_context, &second_context);
	else
		swapcontext(&second_context, &first_context);
}

static void a_handler_switches_context_at_every_pair_of_moments(void)
{
	static uint8_t second_stack[1 << 16];
	static size_t moments, second;

	stride_for(FROM_BUFFER, 1);
	moments = step;
	for (chosen_step = 1; chosen_step <= moments; chosen_step++) {
		for (second = 1; second <= moments; second++) {
			set_up(FROM_BUFFER, switch_contexts);
			steps_of_second = second;
			require(!getcontext(&second_context));
			second_context.uc_stack.ss_sp = second_stack;
			second_context.uc_stack.ss_size = sizeof(second_stack);
			second_context.uc_link = &first_context;
			makecontext(&second_context, draw_in_second_context, 0);
			step_through_call();
			if (steps_of_second)
				swapcontext(&first_context, &second_context);
			record(output, output_len);
		}
	}
}

static volatile size_t alarms, interruptions;

static void on_alarm(int signal)
{
	(void)signal;
	alarms++;
	interruptions += fr_thread_rng()->owner != 0;
	draw_and_record(NULL, 16);
}

static void a_timer_interrupts_on_another_stack(void)
{
	static uint8_t bulk[1 << 16], other_stack[1 << 16];
	stack_t stack = { .ss_sp = other_stack, .ss_size = sizeof(other_stack) };
	struct sigaction alarm = { .sa_handler = on_alarm, .sa_flags = SA_ONSTACK };
	struct itimerval often = { { 0, 200 }, { 0, 200 } }, never = { 0 };

	require(!sigaltstack(&stack, NULL) && !sigaction(SIGALRM, &alarm, NULL));
	require(!setitimer(ITIMER_REAL, &often, NULL));
	while (interruptions < 200) {
		require(alarms < 100000);
		fastrand_bytes(bulk, sizeof(bulk));
		record(bulk, 8);
		draw_and_record(NULL, 8);
	}
	require(!setitimer(ITIMER_REAL, &never, NULL));
}

static void fork_in_call_without_state(void)
{
	/* The owner is set, and far away, as it is for a handler. */
	fr_thread_rng()->owner = FR_LOCKED_FOR_EVER;
	fork_here();
}

static void a_handler_forks_in_a_call_without_state(void)
{
	stride = stride_for(RESEED, 200);
	set_up(FROM_BUFFER, fork_in_call_without_state);
	step_through_call();
	record_unless_older_than_fork();
	if (is_child)
		_exit(0);
	require(status_of(NULL).flags & FASTRAND_STATUS_STATELESS);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(a_handler_draws_at_every_moment),
		SCENARIO(a_handler_forks_at_every_moment),
		SCENARIO(a_handler_forks_in_a_call_without_state),
		SCENARIO(a_fork_within_a_request_ends_the_parents_seed),
		SCENARIO(a_handler_jumps_out_at_every_moment),
		SCENARIO(a_handler_reseeds_at_every_moment),
		SCENARIO(a_handler_switches_context_at_every_pair_of_moments),
		SCENARIO(the_generation_rises_at_every_moment),
		SCENARIO(a_timer_interrupts_on_another_stack),
		{ 0 },
	};

	return run_scenario(scenarios, argc, argv);
}
