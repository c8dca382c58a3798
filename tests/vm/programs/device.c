// SPDX-License-Identifier: MIT
#include "device.h"

#include <grp.h>
#include <inttypes.h>
#include <sched.h>

int open_node(int flags)
{
	const char *path = getenv("NODE");
	int fd = open(path ? path : FASTRAND_DEVICE_PATH, flags);

	assert_return_code(fd, errno);
	return fd;
}

int open_control(void)
{
	int fd = open(FASTRAND_CONTROL_PATH, O_RDWR);

	assert_return_code(fd, errno);
	return fd;
}

void read_fully(int fd, void *out, size_t len)
{
	assert_int_equal(read(fd, out, len), len);
}

void read_and_discard(int fd, size_t len)
{
	static uint8_t sink[MIB];

	read_fully(fd, memset(sink, 0, len), len);
}

void assert_filled(const void *bytes, size_t len)
{
	const uint8_t *byte = bytes;
	int zeros = 0;

	for (size_t i = 0; i < len; i++) {
		zeros = byte[i] ? 0 : zeros + 1;
		if (zeros == 8)
			fail_msg("of %zu bytes, those up to %zu are zero", len, i);
	}
}

void *map_zeros(size_t len)
{
	void *area = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_ptr_not_equal(area, MAP_FAILED);
	return area;
}

uint64_t read_number(const char *path)
{
	int fd = open(path, O_RDONLY);
	char text[32] = "";

	assert_true(read(fd, text, sizeof(text) - 1) > 0);
	close(fd);
	return strtoull(text, NULL, 10);
}

uint64_t counter(const char *name)
{
	char path[128];

	snprintf(path, sizeof(path), FASTRAND_SYSFS_PATH "/counters/%s", name);
	return read_number(path);
}

uint64_t generation(void)
{
	return read_number(FASTRAND_SYSFS_PATH "/generation");
}

void write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	close(fd);
}

void set_parameter(const char *name, const char *value)
{
	char path[128];

	snprintf(path, sizeof(path), "/sys/module/fastrand/parameters/%s", name);
	write_text(path, value);
}

void pass_ticks(uint64_t ticks)
{
	uint64_t now = read_number("/sys/module/fastrand/parameters/stopped_jiffies");
	char text[32];

	assert_int_not_equal(now, 0);
	snprintf(text, sizeof(text), "%" PRIu64, now + ticks);
	set_parameter("stopped_jiffies", text);
}

void pin_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	assert_return_code(sched_setaffinity(0, sizeof(set), &set), errno);
}

void need_two_cpus(void)
{
	if (sysconf(_SC_NPROCESSORS_CONF) < 2)
		skip_because("the guest has one CPU");
}

void become_ordinary_user(void)
{
	assert_return_code(setgroups(0, NULL) | setgid(1000) | setuid(1000), errno);
}

int open_primed(int cpu)
{
	int fd = open_node(O_RDWR), control = open_control();

	pin_to(cpu);
	assert_return_code(ioctl(control, FASTRAND_IOC_RESEED), errno);
	close(control);
	read_and_discard(fd, 16);
	return fd;
}
