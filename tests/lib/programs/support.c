// SPDX-License-Identifier: MIT
#include "support.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define MAX_WORDS (1 << 21)
#define EXIT_SKIPPED 77

static struct {
	atomic_size_t count;
	uint64_t words[MAX_WORDS];
} * records;

void failed(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
	_exit(1);
}

void skipped(const char *reason)
{
	fprintf(stderr, "%s\n", reason);
	_exit(EXIT_SKIPPED);
}

void record(const void *output, size_t len)
{
	size_t at = atomic_fetch_add_explicit(&records->count, len / 8, memory_order_relaxed);

	require(at + len / 8 <= MAX_WORDS);
	memcpy(records->words + at, output, len);
}

static int compare_words(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(uint64_t));
}

static void require_fresh_records(void)
{
	size_t zero_words = 0, repeated_words = 0;

	qsort(records->words, records->count, sizeof(uint64_t), compare_words);
	for (size_t i = 0; i < records->count; i++) {
		zero_words += !records->words[i];
		repeated_words += i && records->words[i] == records->words[i - 1];
	}
	require(zero_words == 0);
	require(repeated_words == 0);
}

int run_scenario(const struct scenario *scenarios, int argc, char **argv)
{
	require(argc == 2);
	records = mmap(NULL, sizeof(*records), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		       -1, 0);
	require(records != MAP_FAILED);
	for (; scenarios->name; scenarios++) {
		if (!strcmp(argv[1], "--list")) {
			puts(scenarios->name);
		} else if (!strcmp(argv[1], scenarios->name)) {
			scenarios->run();
			require_fresh_records();
			return 0;
		}
	}
	return strcmp(argv[1], "--list") != 0;
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
	pthread_t thread;

	require(!pthread_create(&thread, NULL, run, argument));
	return thread;
}

void run_thread(void *(*run)(void *), void *argument)
{
	require(!pthread_join(start_thread(run, argument), NULL));
}

void require_success_of(pid_t child)
{
	int child_status;

	require(child > 0 && waitpid(child, &child_status, 0) == child);
	require(child_status == 0);
}

void refuse_system_call(int number, int error)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(filter) / sizeof(*filter), filter };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		skipped("no seccomp filter can be set here");
}

long status_kib(const char *name)
{
	char text[8192] = "";
	int fd = open("/proc/self/status", O_RDONLY);
	const char *line;

	require(read(fd, text, sizeof(text) - 1) > 0);
	close(fd);
	line = strstr(text, name);
	require(line);
	return strtol(line + strlen(name), NULL, 10);
}

pid_t raw_clone(void)
{
	return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

int count_states(const char *flag)
{
	FILE *maps = fopen("/proc/self/smaps", "r");
	char line[512];
	int count = 0;

	require(maps);
	while (fgets(line, sizeof(line), maps))
		count += !strncmp(line, "VmFlags:", 8) && strstr(line, " wf") &&
			 strstr(line, " dd") && strstr(line, flag) && !strstr(line, " dp");
	fclose(maps);
	return count;
}
