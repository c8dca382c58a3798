// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/clock.h"
#include "cli/command.h"
#include "cli/message.h"
#include "fastrand_ioctl.h"

#define URANDOM_PATH "/dev/urandom"
/* From linux/random.h, which musl-gcc lacks. */
#define RNDRESEEDCRNG _IO('R', 0x07)
/* A device or a pipe may never end. */
#define MOST_FROM_DEVICE 64
#define MOST_FROM_FILE (1 << 20)
#define UNASKED_INPUT_WAIT_MS 1000

static struct flag clone_flag = { "clone", 0, NULL,
				  "This machine is a new clone: reseed the kernel\n"
				  "too, and have the module announce it",
				  NULL };
static struct flag entropy_flag = { "entropy-file", 0, "FILE",
				    "With --clone: the host's bytes for this clone,\n"
				    "or - for standard input",
				    NULL };

/* Returns -1 if the module is not loaded. */
static int open_control(void)
{
	int fd = open(FASTRAND_CONTROL_PATH, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0 && errno == EACCES)
		fail("only root and the group fastrand may open " FASTRAND_CONTROL_PATH
		     "; run 'sudo fastrand reseed'");
	if (fd < 0 && errno != ENOENT && errno != ENODEV && errno != ENXIO)
		fail("cannot open " FASTRAND_CONTROL_PATH ": %s", strerror(errno));
	return fd;
}

static void reseed_module(void)
{
	int fd = open_control();

	if (fd < 0)
		fail("no device at " FASTRAND_CONTROL_PATH
		     "; load the module with 'sudo modprobe fastrand', or see 'fastrand status'");
	if (ioctl(fd, FASTRAND_IOC_RESEED))
		fail("cannot reseed through " FASTRAND_CONTROL_PATH ": %s",
		     errno == ENOTTY ? "it is not the module's device" : strerror(errno));
	close(fd);
}

/* The kernel takes the instruction into every reseed, and lists it only if it works. */
static bool kernel_has_random_instruction(void)
{
	FILE *cpus = fopen("/proc/cpuinfo", "re");
	bool found = false;
	char word[64];

	if (!cpus)
		return false;
	while (!found && fscanf(cpus, "%63s", word) == 1)
		found = !strcmp(word, "rdrand") || !strcmp(word, "rdseed") || !strcmp(word, "rng");
	fclose(cpus);
	return found;
}

/* A write earns no entropy credit. Returns how many bytes there were. */
static size_t mix_into_kernel(int urandom, int from, const char *name)
{
	struct stat file;
	size_t most =
		!fstat(from, &file) && S_ISCHR(file.st_mode) ? MOST_FROM_DEVICE : MOST_FROM_FILE;
	char bytes[MOST_FROM_DEVICE];
	size_t total = 0;
	ssize_t got;

	while (total < most && (got = read(from, bytes, sizeof(bytes)))) {
		if (got < 0)
			fail("cannot read %s: %s", name, strerror(errno));
		if (write(urandom, bytes, got) != got)
			fail("cannot write to " URANDOM_PATH ": %s", strerror(errno));
		total += got;
	}
	explicit_bzero(bytes, sizeof(bytes));
	return total;
}

static void mix_named_file(int urandom, const char *path)
{
	bool is_input = !strcmp(path, "-");
	const char *name = is_input ? "standard input" : path;
	int fd = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);

	if (fd < 0)
		fail("cannot open %s: %s", name, strerror(errno));
	if (!mix_into_kernel(urandom, fd, name))
		fail("%s is empty, so it cannot tell this clone from another", name);
}

/* An agent may leave standard input open and send nothing, which must not hold up the reseed. */
static void mix_what_there_is(int urandom)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	bool has_input = !isatty(input.fd) && (fcntl(input.fd, F_GETFL) & O_ACCMODE) != O_WRONLY &&
			 poll(&input, 1, UNASKED_INPUT_WAIT_MS) > 0 && input.revents & POLLIN;

	if (!(has_input && mix_into_kernel(urandom, input.fd, "standard input")) &&
	    !kernel_has_random_instruction())
		fail("no bytes were given and the CPU has no random instruction, so nothing tells this "
		     "clone from another; give the host's bytes with --entropy-file");
}

static void await_tick(void)
{
	int64_t before = clock_ns(CLOCK_REALTIME_COARSE);

	while (clock_ns(CLOCK_REALTIME_COARSE) == before)
		nanosleep(&(struct timespec){ .tv_nsec = NS_PER_MS / 2 }, NULL);
}

static void declare_clone(void)
{
	int urandom = open(URANDOM_PATH, O_WRONLY | O_NOCTTY | O_CLOEXEC), control;

	if (urandom < 0)
		fail("cannot open " URANDOM_PATH ": %s", strerror(errno));
	if (entropy_flag.value)
		mix_named_file(urandom, entropy_flag.value);
	else
		mix_what_there_is(urandom);
	/* ENODATA: the generator is not ready yet, and its first seed will take the bytes in. */
	if (ioctl(urandom, RNDRESEEDCRNG) && errno != ENODATA)
		fail("cannot reseed the kernel: %s",
		     errno == EPERM ?
			     "that needs CAP_SYS_ADMIN; run 'sudo fastrand reseed --clone'" :
			     strerror(errno));
	/* Every buffer of fastrand's has then expired, before any program hears of the clone. */
	await_tick();
	await_tick();

	control = open_control();
	if (control < 0 && !access(FASTRAND_SYSFS_PATH, F_OK))
		fail("the kernel has reseeded, but the module cannot be told: no device at " FASTRAND_CONTROL_PATH);
	if (control >= 0 && ioctl(control, FASTRAND_IOC_CLONED, &(uint32_t){ 0 }))
		fail("the kernel has reseeded, but the module cannot be told: %s",
		     errno == ENOTTY ? "it is older than this command; load it again" :
				       strerror(errno));
}

static void run_reseed(char *const operands[])
{
	(void)operands;
	if (clone_flag.value)
		declare_clone();
	else if (entropy_flag.value)
		fail_usage("--entropy-file needs --clone");
	else
		reseed_module();
}

const struct command reseed_command = {
	.name = "reseed",
	.operands = "",
	.summary = "Force a reseed of the device, or of a cloned machine",
	.details =
		"Every generator of the module, and of each program whose library follows the\n"
		"module, reseeds before its next output. For root and the group fastrand.\n"
		"--clone is for a platform's agent, after a restore. It works without the module.\n",
	.examples = "  sudo fastrand reseed\n"
		    "  sudo fastrand reseed --clone --entropy-file /run/host-seed\n",
	.flags = FLAGS(&clone_flag, &entropy_flag),
	.run = run_reseed,
};
