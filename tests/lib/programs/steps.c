// SPDX-License-Identifier: MIT
/* Takes the steps that its arguments name, in order. Those that print, print a line of JSON. */
#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>

#include "support.h"

static struct fastrand_rng *rng;

static void print_draw(void)
{
	uint8_t output[16] = { 0 };

	fastrand_rng_bytes(rng, output, sizeof(output));
	putchar('"');
	for (size_t i = 0; i < sizeof(output); i++)
		printf("%02x", output[i]);
	puts("\"");
}

static void print_status(void)
{
	struct fastrand_status status = status_of(rng);

	printf("{\"algorithm\": \"%s\", \"flags\": %d, \"seeds\": %d, \"generation\": %d, "
	       "\"device_error\": %d, \"device_problem\": \"%s\", \"caveats\": \"%s\", "
	       "\"level\": %d, \"source\": \"%s\", \"problem\": \"%s\"}\n",
	       status.algorithm, (int)status.flags, (int)status.seeds, (int)status.generation,
	       (int)status.device_error, status.device_problem ? status.device_problem : "",
	       status.caveats, (int)status.clone_detection, status.clone_detection_source,
	       status.clone_detection_problem ? status.clone_detection_problem : "");
}

static void print_descriptor_count(void)
{
	int count = 0;

	for (int fd = 0; fd < 256; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	printf("%d\n", count);
}

/* As a daemon might. The numbers then go to a file that the library must leave unread. */
static void close_every_descriptor_and_reseed(const char *file)
{
	const int kept_output = 200, reused = 16;

	require(dup2(STDOUT_FILENO, kept_output) == kept_output);
	for (int fd = 0; fd < kept_output; fd++)
		close(fd);
	require(!fastrand_rng_reseed(rng, NULL, 0));
	for (int fd = 0; fd < reused; fd++)
		require(open(file, O_RDONLY) == fd);
	require(!fastrand_rng_reseed(rng, NULL, 0));
	for (int fd = 0; fd < reused; fd++)
		require(lseek(fd, 0, SEEK_CUR) == 0 && !close(fd));
	require(dup2(kept_output, STDOUT_FILENO) == STDOUT_FILENO);
}

static void change_root(const char *folder)
{
	if (chroot(folder) && (unshare(CLONE_NEWUSER) || chroot(folder)))
		skipped("chroot needs root or a user namespace");
	require(!chdir("/"));
}

static void carry_on_in_child(void)
{
	pid_t child = fork();

	if (child) {
		require_success_of(child);
		_exit(0);
	}
}

static void make_instance_without_device(void)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;

	options.flags = FASTRAND_NO_DEVICE;
	require(!fastrand_rng_new(&rng, &options, NULL, 0));
}

/* Only a child enters the new namespace. */
static void enter_time_namespace(void)
{
	if (unshare(CLONE_NEWTIME) && unshare(CLONE_NEWUSER | CLONE_NEWTIME))
		skipped("no time namespace can be made here");
	carry_on_in_child();
}

/* So that the state is seeded in this tick, and its buffer is full. */
static void draw_much(void)
{
	for (int i = 0; i < 20; i++)
		fastrand_rng_u64(rng);
}

static void await_file(const char *path)
{
	while (access(path, F_OK))
		usleep(20000);
}

static const char *after(const char *prefix, const char *step)
{
	return strncmp(step, prefix, strlen(prefix)) ? NULL : step + strlen(prefix);
}

static void take(const char *step)
{
	const char *value;

	if (!strcmp(step, "draw"))
		print_draw();
	else if (!strcmp(step, "status"))
		print_status();
	else if (!strcmp(step, "descriptors"))
		print_descriptor_count();
	else if (!strcmp(step, "instance"))
		rng = new_instance(0);
	else if (!strcmp(step, "instance-without-device"))
		make_instance_without_device();
	else if (!strcmp(step, "time-namespace"))
		enter_time_namespace();
	else if (!strcmp(step, "busy"))
		draw_much();
	else if (!strcmp(step, "reseed"))
		require(!fastrand_rng_reseed(rng, NULL, 0));
	else if (!strcmp(step, "fork"))
		carry_on_in_child();
	else if ((value = after("close-all=", step)))
		close_every_descriptor_and_reseed(value);
	else if ((value = after("chroot=", step)))
		change_root(value);
	else if ((value = after("user=", step)))
		require(!setuid(strtol(value, NULL, 10)));
	else if ((value = after("getrandom-error=", step)))
		refuse_system_call(SYS_getrandom, (int)strtol(value, NULL, 10));
	else if ((value = after("await=", step)))
		await_file(value);
	else if ((value = after("shell=", step)))
		require(system(value) == 0);
	else
		failed(__FILE__, __LINE__, step);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		take(argv[i]);
		fflush(stdout);
	}
	return 0;
}
