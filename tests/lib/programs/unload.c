// SPDX-License-Identifier: MIT
/* dlopen and dlclose of the file that LIBRARY names, around threads that use it. */
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/sendfile.h>

#include "support.h"

static void (*draw)(void *out, size_t len);
static pthread_barrier_t step;

static void *load_file(const char *path)
{
	void *library = dlopen(path, RTLD_LAZY);

	require(library);
	draw = (void (*)(void *, size_t))dlsym(library, "fastrand_bytes");
	require(draw);
	return library;
}

static void *load(void)
{
	return load_file(getenv("LIBRARY"));
}

static void use(void)
{
	uint8_t output[16] = { 0 };

	draw(output, sizeof(output));
	record(output, sizeof(output));
}

static void *outlive_the_library(void *unused)
{
	pthread_barrier_wait(&step);
	use();
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	return unused;
}

static void a_thread_starts_before_dlopen_and_ends_after_dlclose(void)
{
	pthread_t thread;
	void *library;

	pthread_barrier_init(&step, NULL, 2);
	thread = start_thread(outlive_the_library, NULL);
	library = load();
	pthread_barrier_wait(&step);
	use();
	pthread_barrier_wait(&step);
	require(!dlclose(library));
	if (!dlopen(getenv("LIBRARY"), RTLD_LAZY | RTLD_NOLOAD))
		require(status_kib("VmLck:") == 0 && count_states(" rd") == 0);
	pthread_barrier_wait(&step);
	require(!pthread_join(thread, NULL));
}

static void loading_again_leaks_nothing(void)
{
	long settled = 0;

	for (int i = 0; i < 100; i++) {
		void *library = load();

		use();
		require(!dlclose(library));
		if (i == 10)
			settled = status_kib("VmData:");
	}
	require(status_kib("VmData:") == settled);
}

/* In the working folder. Each copy is a library of its own to the loader. */
static void a_hundred_copies_load(void)
{
	const char *original = getenv("LIBRARY");

	require(original);
	for (int i = 0; i < 100; i++) {
		char name[32];
		int from = open(original, O_RDONLY), to;

		snprintf(name, sizeof(name), "./copy-%d.so", i);
		to = open(name, O_WRONLY | O_CREAT, 0700);
		require(sendfile(to, from, NULL, 1 << 30) > 0 && !close(from) && !close(to));
		load_file(name);
		require(!unlink(name));
		use();
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(a_thread_starts_before_dlopen_and_ends_after_dlclose),
		SCENARIO(loading_again_leaks_nothing),
		SCENARIO(a_hundred_copies_load),
		{ 0 },
	};

	return run_scenario(scenarios, argc, argv);
}
