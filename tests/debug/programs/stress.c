// SPDX-License-Identifier: MIT
/*
 * Readers of all sizes against everything that can disturb them, until /tmp/stop exists. It then
 * prints how often each actor succeeded. A repeat or an unexpected error makes it fail.
 */
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "tests/vm/programs/device.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define PICK(array) ((array)[below(COUNT(array))])
#define SLOTS (1 << 22)
#define WINDOW 16

static struct {
	atomic_bool stopping, unloading;
	atomic_ulong successes[16];
	_Atomic uint64_t seen[SLOTS];
} * shared;

static const char *module_path;
static uint64_t seed;

static size_t below(size_t bound)
{
	return seeded_next(&seed) % bound;
}

/*
 * Remembers the first window of a read and, so that a shifted repeat is found too, each one that
 * starts with a zero. Newer windows displace older ones. Unwritten bytes match an empty slot.
 */
static void check_fresh(const uint8_t *bytes, size_t len)
{
	for (const uint8_t *at = bytes; at && at + WINDOW <= bytes + len;) {
		uint64_t words[2];

		memcpy(words, at, WINDOW);
		if (atomic_exchange(&shared->seen[(words[0] >> 8) % SLOTS], words[1]) == words[1])
			errx(1, "of %zu bytes, those at %td are zero or came before", len,
			     at - bytes);
		at = memchr(at + 1, 0, bytes + len - at - 1);
	}
}

/* Returns -1 while the module is away. */
static int open_if_loaded(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0 && errno != ENOENT && errno != ENODEV && errno != ENXIO)
		err(1, "%s", path);
	return fd;
}

static ssize_t read_somehow(int fd, uint8_t *out, size_t len)
{
	const struct iovec parts[] = { { out, len / 3 }, { out + len / 3, len - len / 3 } };
	const struct fastrand_device_request request = { .out = (uintptr_t)out,
							 .out_len = len,
							 .additional = (uintptr_t) "context",
							 .additional_len = below(8),
							 .flags = below(2) };
	static int pipe_ends[2];
	ssize_t moved;

	switch (below(8)) {
	case 0:
		return readv(fd, parts, 2);
	case 1:
		return ioctl(fd, FASTRAND_IOC_GENERATE, &request);
	case 2:
		if (!pipe_ends[1] && pipe(pipe_ends))
			err(1, "pipe");
		moved = splice(fd, NULL, pipe_ends[1], NULL, len, 0);
		return moved > 0 ? read(pipe_ends[0], out, moved) : moved;
	}
	return read(fd, out, len);
}

static bool read_a_burst(void)
{
	static const char *const nodes[] = { "/dev/fastrand", "/dev/fastrand-aes",
					     "/dev/fastrand-chacha20", "/dev/fastrand-blake3" };
	static const size_t longest[] = { 16, 64, 64, 64, 600, 600, 5000, 5000, 40000 };
	static _Alignas(4 * KIB) uint8_t area[MIB + 4 * KIB];
	int fd = shared->unloading ? -1 : open_if_loaded(PICK(nodes), O_RDONLY);

	if (fd < 0)
		return false;
	/* So that some reads meet page faults. */
	if (!below(4))
		madvise(area, sizeof(area), MADV_DONTNEED);
	for (int reads = 0; reads < 50; reads++) {
		size_t len = 1 + below(below(500) ? PICK(longest) : MIB);
		uint8_t *out = area + below(PAGE);
		ssize_t got = read_somehow(fd, out, len);

		/* A signal may cut a read short, but only after a page. */
		if (got > (ssize_t)len || got < (ssize_t)(len < PAGE ? len : PAGE))
			err(1, "a read of %zu bytes returned %zd", len, got);
		check_fresh(out, got);
		memset(out, 0, got);
	}
	return !close(fd);
}

static bool write_if_loaded(const char *path, const char *text)
{
	int fd = open_if_loaded(path, O_WRONLY);
	bool written = fd >= 0 && write(fd, text, strlen(text)) > 0;

	close(fd);
	return written;
}

static bool toggle_a_cpu(void)
{
	static bool online = true;

	online = !online;
	return write_if_loaded("/sys/devices/system/cpu/cpu1/online", online ? "1" : "0");
}

static bool feed(void)
{
	return write_if_loaded(below(2) ? FASTRAND_CONTROL_PATH : FASTRAND_DEVICE_PATH, "entropy");
}

/* Polling arms a timer, which an unload must cancel. */
static bool force_a_reseed(void)
{
	struct pollfd control = { open_if_loaded(FASTRAND_CONTROL_PATH, O_WRONLY), POLLOUT, 0 };
	bool done = !ioctl(control.fd, FASTRAND_IOC_RESEED) && poll(&control, 1, 0) >= 0;

	close(control.fd);
	return done;
}

static bool change_a_parameter(void)
{
#define PARAMETER(name) "/sys/module/fastrand/parameters/" name
	static const char *const choices[][4] = {
		{ PARAMETER("reseed_interval"), "1", "2", "60" },
		{ PARAMETER("reseed_bytes"), "65536", "1000000", "1073741824" },
		{ PARAMETER("reseed_requests"), "1", "100", "1048576" },
		{ PARAMETER("prediction_resistance"), "1", "0", "0" },
	};
	const char *const *choice = PICK(choices);

	return write_if_loaded(choice[0], choice[1 + below(3)]);
}

static bool read_a_counter(void)
{
	int fd = open_if_loaded(FASTRAND_SYSFS_PATH "/counters/bytes", O_RDONLY);
	char text[32];
	bool done = read(fd, text, sizeof(text)) > 0;

	close(fd);
	return done;
}

/* Most attempts meet an open file. At times the readers stand back, so that one gets through. */
static bool reload(void)
{
	static const char *const settings[] = { "backend=builtin", "backend=kernel buffer_size=64",
						"backend=builtin buffer_size=0", "backend=kernel",
						"algorithm=aes128 buffer_size=8192" };
	static size_t loads;
	int fd;

	shared->unloading = shared->unloading || !below(200);
	if (syscall(SYS_delete_module, "fastrand", O_NONBLOCK)) {
		if (errno != EWOULDBLOCK && errno != EINTR)
			err(1, "unloading");
		return false;
	}
	shared->unloading = false;
	fd = open(module_path, O_RDONLY);
	if (syscall(SYS_finit_module, fd, settings[loads++ % COUNT(settings)], 0))
		err(1, "loading");
	return !close(fd);
}

static const struct actor {
	const char *name;
	bool (*act)(void);
	unsigned int longest_pause_ms;
} actors[] = {
	{ "bursts", read_a_burst, 0 },
	{ "bursts", read_a_burst, 0 },
	{ "bursts", read_a_burst, 0 },
	{ "bursts", read_a_burst, 0 },
	{ "hotplugs", toggle_a_cpu, 3000 },
	{ "feeds", feed, 300 },
	{ "forced_reseeds", force_a_reseed, 300 },
	{ "parameter_changes", change_a_parameter, 500 },
	{ "counter_reads", read_a_counter, 300 },
	{ "reloads", reload, 100 },
};

static void count_signal(int number __attribute__((unused)))
{
	shared->successes[COUNT(actors)]++;
}

static void play(size_t index)
{
	const struct itimerval often = { { 0, 20000 }, { 0, 20000 } };
	const struct actor *actor = &actors[index];

	seed = index;
	if (actor->act == read_a_burst) {
		signal(SIGALRM, count_signal);
		setitimer(ITIMER_REAL, &often, NULL);
	}
	while (!shared->stopping) {
		bool succeeded = actor->act();

		shared->successes[index] += succeeded;
		if (actor->longest_pause_ms || !succeeded)
			usleep(1000 * (1 + below(actor->longest_pause_ms ?: 20)));
	}
}

int main(int argc, char **argv)
{
	int status = 0, failed;

	if (argc != 2)
		errx(2, "give the module's file");
	module_path = argv[1];
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	for (size_t i = 0; i < COUNT(actors); i++) {
		if (!fork()) {
			play(i);
			return 0;
		}
	}
	while (access("/tmp/stop", F_OK) && !waitpid(-1, &status, WNOHANG))
		usleep(200000);
	shared->stopping = true;
	for (failed = status; wait(&status) > 0;)
		failed |= status;
	for (size_t i = 0; i <= COUNT(actors); i++)
		printf("%s %lu\n", i < COUNT(actors) ? actors[i].name : "signals",
		       shared->successes[i]);
	return failed != 0;
}
