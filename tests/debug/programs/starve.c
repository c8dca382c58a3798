// SPDX-License-Identifier: MIT
/*
 * Usage: starve PID MODULE NODE... Loads the module again and again, failing first
 * the first allocation of that task (0 for this one), then the second, until none is left to fail.
 * Each load must leave nothing behind, or nodes that work on every CPU.
 */
#include <err.h>
#include <glob.h>
#include <sys/syscall.h>

#include "tests/vm/programs/device.h"

static void set_countdown(int countdown, int allocations)
{
	char text[16];

	if (pwrite(countdown, text, snprintf(text, sizeof(text), "%d", allocations), 0) < 0)
		err(1, "fail-nth");
}

static bool ran_out(int countdown)
{
	char text[16] = "";

	if (pread(countdown, text, sizeof(text) - 1, 0) < 0)
		err(1, "fail-nth");
	return !strcmp(text, "0\n");
}

static void assert_gone(const char *pattern)
{
	glob_t found;

	if (!glob(pattern, 0, NULL, &found))
		errx(1, "%s was left behind", found.gl_pathv[0]);
}

static void assert_works(const char *node)
{
	static uint8_t out[8 * KIB];
	int fd = open(node, O_RDONLY);

	if (fd < 0)
		err(1, "%s", node);
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		pin_to(cpu);
		memset(out, 0, sizeof(out));
		read_fully(fd, out, 16);
		read_fully(fd, out + 16, sizeof(out) - 16);
		assert_filled(out, sizeof(out));
	}
	close(fd);
}

int main(int argc, char **argv)
{
	int countdown, refused = 0, nth = 0;
	bool failed_one = true, loaded = false;
	char path[64];

	if (argc < 4)
		errx(2, "usage: starve PID MODULE NODE...");
	snprintf(path, sizeof(path), "/proc/%s/fail-nth", strcmp(argv[1], "0") ? argv[1] : "self");
	countdown = open(path, O_RDWR);
	while (failed_one) {
		int module = open(argv[2], O_RDONLY);

		set_countdown(countdown, ++nth);
		loaded = !syscall(SYS_finit_module, module, "", 0);
		failed_one = ran_out(countdown);
		set_countdown(countdown, 0);
		close(module);
		for (int i = 3; loaded && i < argc; i++)
			assert_works(argv[i]);
		if (loaded && syscall(SYS_delete_module, "fastrand", 0))
			err(1, "unloading");
		refused += !loaded;
		assert_gone("/dev/fastrand*");
		assert_gone("/sys/class/misc/fastrand*");
		assert_gone("/sys/module/fastrand");
	}
	if (!loaded)
		errx(1, "a load failed although it got all its memory");
	printf("%d loads refused, of %d with an allocation failed\n", refused, nth - 1);
	return 0;
}
