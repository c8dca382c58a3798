// SPDX-License-Identifier: MIT
/*
 * The timer behind bench/native.py. Each line that it prints is a name, then nanoseconds a call.
 *
 * native compare BYTES SUBJECT...        CPU time of each subject that this machine can run
 * native sizes SUBJECT BYTES...          CPU time of one subject at each size
 * native scale BYTES SUBJECT WORKERS     real and CPU time, over as many threads and processes
 * native lone BYTES SUBJECT...           real time of a call that comes 12 ms after the last
 * native implementations
 *
 * Rivals take turns in short slices, so that they meet the same clock speed and the same
 * neighbours. Each figure is a median: on a shared machine the best slice is a matter of luck.
 */
#include <err.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "subject.h"

#define MAX_SUBJECTS 64
#define MAX_WORKERS 128
#define SLICE_NS 2e6
#define MIN_ROUNDS 3
#define MAX_ROUNDS 40
/* After which a subject with long calls stops at MIN_ROUNDS. */
#define SUBJECT_BUDGET_NS 150e6
#define LONE_ROUNDS 301
#define LONE_PAUSE_US 12000
#define SCALE_ROUNDS 11
#define SCALE_WORK_NS 30e6

run_fn *find_in(const struct subject *subjects, const char *name)
{
	while (subjects->name && strcmp(subjects->name, name) != 0)
		subjects++;
	return subjects->run;
}

static run_fn *find_subject(const char *name)
{
	run_fn *run = find_library_subject(name);

	if (!run)
		run = find_peer_subject(name);
	return run ? run : find_bare_subject(name);
}

static double now(clockid_t clock)
{
	struct timespec time;

	if (clock_gettime(clock, &time))
		err(1, "clock_gettime");
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int compare_doubles(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare_doubles);
	return values[count / 2];
}

static uint8_t *new_buffer(size_t len)
{
	size_t size = (len / MIN_BUFFER + 1) * MIN_BUFFER;
	uint8_t *buffer = aligned_alloc(MIN_BUFFER, size);

	if (!buffer)
		err(1, "cannot allocate %zu bytes", size);
	/* So that no page fault is timed. */
	return memset(buffer, 1, size);
}

/* Some calls return nothing to check, so both ends of the output must also have been written. */
static double time_calls(const char *name, run_fn *run, uint8_t *out, size_t len, size_t calls)
{
	static const uint8_t blank[16];
	size_t end = len < sizeof(blank) ? len : sizeof(blank);
	double start, elapsed;
	bool succeeded;

	if (!calls)
		return 0;
	memset(out, 0, end);
	memset(out + len - end, 0, end);
	start = now(CLOCK_THREAD_CPUTIME_ID);
	succeeded = run(out, len, calls);
	elapsed = now(CLOCK_THREAD_CPUTIME_ID) - start;
	if (!succeeded || memcmp(out, blank, end) == 0 || memcmp(out + len - end, blank, end) == 0)
		errx(1, "%s failed to give %zu bytes", name, len);
	return elapsed;
}

/* How many calls take about @wanted nanoseconds. */
static size_t calibrate(const char *name, run_fn *run, uint8_t *out, size_t len, double wanted)
{
	size_t calls = 1;
	double elapsed;

	time_calls(name, run, out, len, 1);
	while ((elapsed = time_calls(name, run, out, len, calls)) < SLICE_NS / 4)
		calls *= 2;
	return (size_t)((double)calls * wanted / elapsed) + 1;
}

struct trial {
	const char *label, *subject;
	size_t len, calls, rounds;
	double costs[MAX_ROUNDS], spent;
};

static void take_turn(struct trial *trial, uint8_t *out)
{
	/* Found again each time, since the library's instances share one slot. */
	run_fn *run = find_subject(trial->subject);
	double elapsed;

	if (!run || (trial->rounds >= MIN_ROUNDS && trial->spent > SUBJECT_BUDGET_NS))
		return;
	if (!trial->calls)
		trial->calls = calibrate(trial->subject, run, out, trial->len, SLICE_NS);
	/* Seeds a new instance, and refills the caches after the last subject. */
	time_calls(trial->subject, run, out, trial->len, trial->calls / 4);
	elapsed = time_calls(trial->subject, run, out, trial->len, trial->calls);
	trial->spent += elapsed;
	trial->costs[trial->rounds++] = elapsed / (double)trial->calls;
}

static size_t parse_number(const char *text, size_t min, size_t max)
{
	char *end;
	size_t number = strtoul(text, &end, 10);

	if (*end || number < min || number > max)
		errx(2, "'%s' is not a number from %zu to %zu", text, min, max);
	return number;
}

/* @labels are subjects and @common is their size, or with @by_size the other way round. */
static void compare(const char *common, char **labels, size_t count, bool by_size)
{
	struct trial trials[MAX_SUBJECTS];
	size_t longest = 0;
	uint8_t *out;

	for (size_t i = 0; i < count; i++) {
		trials[i] = (struct trial){
			.label = labels[i],
			.subject = by_size ? common : labels[i],
			.len = parse_number(by_size ? labels[i] : common, 4, 1 << 30),
		};
		longest = trials[i].len > longest ? trials[i].len : longest;
	}
	out = new_buffer(longest);
	for (int round = 0; round < MAX_ROUNDS; round++)
		for (size_t i = 0; i < count; i++)
			take_turn(&trials[i], out);
	for (size_t i = 0; i < count; i++)
		if (trials[i].calls)
			printf("%s %.3f\n", trials[i].label,
			       median(trials[i].costs, trials[i].rounds));
	free(out);
}

/* One call is too short for the CPU clock, and the real one's own cost has to come off. */
static double time_lone_call(run_fn *run, uint8_t *out, size_t len)
{
	double before, start;

	usleep(LONE_PAUSE_US);
	now(CLOCK_MONOTONIC);
	before = now(CLOCK_MONOTONIC);
	start = now(CLOCK_MONOTONIC);
	if (!run(out, len, 1))
		errx(1, "a lone call failed");
	return now(CLOCK_MONOTONIC) - start - (start - before);
}

static void compare_lone(size_t len, char **names, size_t count)
{
	static double costs[MAX_SUBJECTS][LONE_ROUNDS];
	run_fn *runs[MAX_SUBJECTS];
	uint8_t *out = new_buffer(len);

	for (size_t i = 0; i < count; i++)
		runs[i] = find_subject(names[i]);
	for (int round = 0; round < LONE_ROUNDS; round++)
		for (size_t i = 0; i < count; i++)
			costs[i][round] = runs[i] ? time_lone_call(runs[i], out, len) : 0;
	for (size_t i = 0; i < count; i++)
		if (runs[i])
			printf("%s %.3f\n", names[i], median(costs[i], LONE_ROUNDS));
	free(out);
}

/* In memory that processes share. */
static struct crew {
	const char *name;
	run_fn *run;
	size_t len, calls_each;
	pthread_barrier_t barrier;
	struct shift {
		double start, end, cpu;
	} shifts[MAX_WORKERS];
} * crew;

/* Set-up and exit lie outside the barriers, since they cost a process more than a thread. */
static void *work(void *argument)
{
	struct shift *shift = argument;
	uint8_t *out = new_buffer(crew->len);

	time_calls(crew->name, crew->run, out, crew->len, 1);
	pthread_barrier_wait(&crew->barrier);
	shift->start = now(CLOCK_MONOTONIC);
	shift->cpu = time_calls(crew->name, crew->run, out, crew->len, crew->calls_each);
	shift->end = now(CLOCK_MONOTONIC);
	pthread_barrier_wait(&crew->barrier);
	free(out);
	return NULL;
}

static void run_threads(size_t workers)
{
	pthread_t threads[MAX_WORKERS];

	for (size_t i = 0; i < workers; i++)
		if (pthread_create(&threads[i], NULL, work, &crew->shifts[i]))
			errx(1, "cannot start thread %zu", i + 1);
	for (size_t i = 0; i < workers; i++)
		pthread_join(threads[i], NULL);
}

static void run_processes(size_t workers)
{
	int status;

	for (size_t i = 0; i < workers; i++) {
		pid_t child = fork();

		if (child < 0)
			err(1, "cannot start process %zu", i + 1);
		if (child == 0) {
			/* Or a failure elsewhere would leave it at the barrier for ever. */
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			work(&crew->shifts[i]);
			_exit(0);
		}
	}
	while (wait(&status) > 0)
		if (status)
			errx(1, "a worker failed");
}

/* Real and CPU time for each call that the workers made together. */
static void time_crew(void (*run_workers)(size_t), size_t workers, double *real, double *cpu)
{
	double calls = (double)(workers * crew->calls_each), start = INFINITY, end = 0, busy = 0;

	run_workers(workers);
	for (size_t i = 0; i < workers; i++) {
		start = fmin(start, crew->shifts[i].start);
		end = fmax(end, crew->shifts[i].end);
		busy += crew->shifts[i].cpu;
	}
	*real = (end - start) / calls;
	*cpu = busy / calls;
}

static void scale(size_t len, const char *name, size_t workers)
{
	double real[2][SCALE_ROUNDS], cpu[2][SCALE_ROUNDS];
	run_fn *run = find_subject(name);
	pthread_barrierattr_t shared;
	uint8_t *out;

	if (!run)
		return;
	crew = mmap(NULL, sizeof(*crew), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (crew == MAP_FAILED)
		err(1, "mmap");
	out = new_buffer(len);
	*crew = (struct crew){ .name = name, .run = run, .len = len };
	crew->calls_each = calibrate(name, run, out, len, SCALE_WORK_NS / (double)workers);
	free(out);
	if (pthread_barrierattr_init(&shared) ||
	    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED) ||
	    pthread_barrier_init(&crew->barrier, &shared, (unsigned int)workers))
		errx(1, "cannot make a barrier");
	for (int round = 0; round < SCALE_ROUNDS; round++) {
		time_crew(run_threads, workers, &real[0][round], &cpu[0][round]);
		time_crew(run_processes, workers, &real[1][round], &cpu[1][round]);
	}
	for (int i = 0; i < 2; i++)
		printf("%s %.3f %.3f\n", i ? "processes" : "threads", median(real[i], SCALE_ROUNDS),
		       median(cpu[i], SCALE_ROUNDS));
}

int main(int argc, char **argv)
{
	if (argc == 2 && strcmp(argv[1], "implementations") == 0)
		return !print_implementations();
	if (argc > 3 && argc - 3 <= MAX_SUBJECTS && strcmp(argv[1], "compare") == 0)
		compare(argv[2], argv + 3, (size_t)argc - 3, false);
	else if (argc > 3 && argc - 3 <= MAX_SUBJECTS && strcmp(argv[1], "sizes") == 0)
		compare(argv[2], argv + 3, (size_t)argc - 3, true);
	else if (argc > 3 && argc - 3 <= MAX_SUBJECTS && strcmp(argv[1], "lone") == 0)
		compare_lone(parse_number(argv[2], 4, 1 << 30), argv + 3, (size_t)argc - 3);
	else if (argc == 5 && strcmp(argv[1], "scale") == 0)
		scale(parse_number(argv[2], 4, 1 << 30), argv[3],
		      parse_number(argv[4], 1, MAX_WORKERS));
	else
		errx(2, "the first word must be compare, sizes, lone, scale or implementations");
	return 0;
}
