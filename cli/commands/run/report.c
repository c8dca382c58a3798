// SPDX-License-Identifier: MIT
/* Something must outlive the program to print the report, so here it is a child, as under time(1). */
#include "cli/commands/run/report.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands/run/environment.h"
#include "cli/commands/run/exec.h"
#include "dropin/tally.h"

static const char *const route_names[ROUTES] = {
	[ROUTE_GETRANDOM] = "getrandom",       [ROUTE_GETENTROPY] = "getentropy",
	[ROUTE_ARC4RANDOM] = "arc4random",     [ROUTE_OPENSSL] = "OpenSSL",
	[ROUTE_KERNEL] = "left to the kernel",
};

static const char *const reason_texts[REASONS] = {
	[REASON_FIPS] = "a process was left alone, since it is in FIPS mode",
	[REASON_INTERPOSED] =
		"a process was left alone, since a sanitizer or another library replaces libc's calls",
	[REASON_STACK] = "a process was left to libc, since it uses a local array as a stack",
	[REASON_CONFIGURATION] =
		"an OpenSSL configuration was left to decide, since it may choose a random generator",
	[REASON_PROVIDERS] =
		"an OpenSSL was left alone, since it has other providers than the default ones",
	[REASON_OLD_OPENSSL] = "an OpenSSL was left alone, since it is older than 3.0",
};

/* Children reach it through this process, so they may close their descriptors as they like. */
static const struct tally *share_tally(void)
{
	int fd = memfd_create("fastrand-report", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	void *memory = MAP_FAILED;

	if (fd >= 0 && !ftruncate(fd, sizeof(struct tally)) && !fcntl(fd, F_ADD_SEALS, TALLY_SEALS))
		memory = mmap(NULL, sizeof(struct tally), PROT_READ, MAP_SHARED, fd, 0);
	if (memory == MAP_FAILED)
		fail("cannot make the report's counters: %s", strerror(errno));
	set_variable(TALLY_VARIABLE, format_text("/proc/%d/fd/%d", getpid(), fd));
	return memory;
}

/* Blocks @signals in this process alone: the program starts as it would have without a report. */
static pid_t start_child(char *const words[], const sigset_t *signals)
{
	void (*on_child_exit)(int) = signal(SIGCHLD, SIG_DFL);
	pid_t parent = getpid(), child;
	sigset_t before;

	sigprocmask(SIG_BLOCK, signals, &before);
	child = fork();
	if (child < 0)
		fail("cannot start '%s': %s", words[0], strerror(errno));
	if (child)
		return child;
	/* SIGKILL cannot be passed on. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
		_exit(EXIT_FAILURE);
	signal(SIGCHLD, on_child_exit);
	sigprocmask(SIG_SETMASK, &before, NULL);
	exec_program(words);
}

static int await_child(pid_t child, const sigset_t *signals)
{
	int status;

	while (waitpid(child, &status, WNOHANG) != child) {
		siginfo_t info;
		int number = sigwaitinfo(signals, &info);

		/* What the terminal sends goes to the whole group, and has reached the child. */
		if (number > 0 && info.si_code <= 0 && info.si_pid != child)
			kill(child, number);
	}
	return status;
}

/* It says only what was counted: of a process that cannot reach the counters, nothing is known. */
static void print_report(const struct tally *counts)
{
	bool libc_counted = false, openssl_counted = counts->routes[ROUTE_OPENSSL].calls;

	for (size_t route = 0; route < ROUTES; route++) {
		uint64_t calls = counts->routes[route].calls, bytes = counts->routes[route].bytes;

		if (calls)
			warning("%s: %" PRIu64 " call%s, %" PRIu64 " byte%s", route_names[route],
				calls, calls == 1 ? "" : "s", bytes, bytes == 1 ? "" : "s");
		libc_counted |= calls && route < ROUTE_OPENSSL;
	}
	if (!libc_counted)
		warning("getrandom, getentropy, arc4random: none counted");
	if (!openssl_counted)
		warning("OpenSSL: none counted");
	for (size_t reason = 0; reason < REASONS; reason++)
		if (counts->reasons[reason])
			warning("%s", reason_texts[reason]);
	if (libc_counted && openssl_counted)
		return;
	warning("a process that starts as another user may be served, but cannot be counted");
	if (!libc_counted && !openssl_counted)
		warning("Go, statically linked and set-user-ID programs are never served; "
			"fastrand-run(1) lists the others");
}

static _Noreturn void end_like(int status)
{
	sigset_t fatal;

	if (WIFEXITED(status))
		exit(WEXITSTATUS(status));
	/* A core dump of this process could overwrite the program's. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(WTERMSIG(status), SIG_DFL);
	sigemptyset(&fatal);
	sigaddset(&fatal, WTERMSIG(status));
	sigprocmask(SIG_UNBLOCK, &fatal, NULL);
	raise(WTERMSIG(status));
	exit(128 + WTERMSIG(status));
}

void run_with_report(char *const words[])
{
	const struct tally *counts = share_tally();
	sigset_t signals;
	pid_t child;
	int status;

	/* A shell waits for this process, which must therefore stop when the job does. */
	sigfillset(&signals);
	sigdelset(&signals, SIGTSTP);
	sigdelset(&signals, SIGTTIN);
	sigdelset(&signals, SIGTTOU);
	child = start_child(words, &signals);
	/* Or the other ends of a pipeline would not see the program close them. */
	close(STDIN_FILENO);
	close(STDOUT_FILENO);
	status = await_child(child, &signals);
	print_report(counts);
	end_like(status);
}
