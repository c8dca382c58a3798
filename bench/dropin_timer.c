// SPDX-License-Identifier: MIT
/* Usage: dropin_timer openssl|getrandom|syscall. Prints the nanoseconds of a 16-byte draw. */
#include <openssl/rand.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define BATCH 20000
#define BATCHES 25

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int draw_batch(char source)
{
	unsigned char out[16];
	int good = 0;

	for (int i = 0; source == 'o' && i < BATCH; i++)
		good += RAND_bytes(out, sizeof(out)) == 1;
	for (int i = 0; source == 'g' && i < BATCH; i++)
		good += getrandom(out, sizeof(out), 0) == sizeof(out);
	/* A newer libc would answer from the vDSO. */
	for (int i = 0; source == 's' && i < BATCH; i++)
		good += syscall(SYS_getrandom, out, sizeof(out), 0) == sizeof(out);
	return good;
}

int main(int argc, char **argv)
{
	double best = 0;

	for (int batch = 0; batch < BATCHES; batch++) {
		double start = now_ns(), cost;

		if (argc != 2 || draw_batch(argv[1][0]) != BATCH)
			return 1;
		cost = (now_ns() - start) / BATCH;
		best = batch && best < cost ? best : cost;
	}
	printf("%f\n", best);
	return 0;
}
