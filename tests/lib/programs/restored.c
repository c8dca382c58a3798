// SPDX-License-Identifier: MIT
/*
 * Usage: restored SOURCE COPY DRAWS
 * Is busy, says so, and waits to be checkpointed. Once /tmp/go exists it makes so many draws, and
 * copies itself unless COPY is "none". Each process then prints its next draws.
 */
#include <dlfcn.h>
#include <sys/random.h>
#include <sys/syscall.h>

#include "support.h"

#define SHOWN 500

static const char *source;
static struct fastrand_rng *rng;
static struct fastrand_reserve *reserve;

static uint64_t draw(void)
{
	uint64_t words[2];

	if (reserve)
		return fastrand_reserve_u64(reserve);
	if (!strcmp(source, "getrandom"))
		require(syscall(SYS_getrandom, words, sizeof(words), 0) == sizeof(words));
	else if (!strcmp(source, "libc"))
		require(getrandom(words, sizeof(words), 0) == sizeof(words));
	else
		fastrand_rng_bytes(rng, words, sizeof(words));
	return words[0];
}

static pid_t copy_by(const char *name)
{
	pid_t (*call)(void) = (pid_t(*)(void))dlsym(RTLD_DEFAULT, name);

	require(call || !strcmp(name, "clone-raw"));
	return call ? call() : raw_clone();
}

/* Under emulation a tick often passes during the copy, and would hide that the advice is missing. */
static bool has_memory_that_a_fork_wipes(void)
{
	FILE *maps = fopen("/proc/self/smaps", "r");
	bool found = false;
	char line[256];

	require(maps);
	while (fgets(line, sizeof(line), maps))
		found |= !strncmp(line, "VmFlags:", 8) && strstr(line, " wf");
	fclose(maps);
	return found;
}

int main(int argc, char **argv)
{
	uint64_t shown[SHOWN];
	pid_t child = 0;

	require(argc == 4);
	source = argv[1];
	if (!strcmp(source, "instance"))
		rng = new_instance(0);
	if (!strcmp(source, "reserve"))
		require(!fastrand_reserve_new(&reserve, NULL));
	if (!strcmp(source, "sandbox"))
		fastrand_enter_sandbox();
	/* Emulation is slow, so this goes on until a tick has had many draws. */
	for (int i = 0; i < 5000; i++)
		draw();
	require(puts("ready") >= 0 && !fflush(stdout));
	while (access("/tmp/go", F_OK))
		usleep(20000);
	for (long i = strtol(argv[3], NULL, 10); i; i--)
		draw();
	if (strcmp(argv[2], "none") != 0)
		child = copy_by(argv[2]);
	for (size_t i = 0; i < SHOWN; i++)
		shown[i] = draw();
	if (child && strcmp(source, "getrandom") != 0 && strcmp(source, "libc") != 0)
		require(has_memory_that_a_fork_wipes());
	if (child)
		require_success_of(child);
	for (size_t i = 0; i < SHOWN; i++)
		printf("%016llx\n", (unsigned long long)shown[i]);
	return 0;
}
