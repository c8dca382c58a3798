// SPDX-License-Identifier: MIT
/*
 * Usage: rand_steps STEP[=ARGUMENT]...
 * Takes each step on OpenSSL's generators. A draw prints 16 bytes in hexadecimal, or its error.
 */
#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local unsigned char drawn[16];
static sem_t asked, answered;

static void show(int result)
{
	const char *reason = "";

	for (size_t i = 0; result == 1 && i < sizeof(drawn); i++)
		printf("%02x", drawn[i]);
	if (result != 1) {
		ERR_peek_error_data(&reason, NULL);
		printf("failed: %s", reason);
	}
	putchar('\n');
	fflush(stdout);
	ERR_clear_error();
}

static void *draw_on_request(void *unused)
{
	while (!sem_wait(&asked)) {
		show(RAND_bytes(drawn, sizeof(drawn)));
		sem_post(&answered);
	}
	return unused;
}

/* Always the same thread, whose generator is therefore already seeded the second time. */
static void draw_in_thread(void)
{
	static pthread_t thread;

	if (!thread && (sem_init(&asked, 0, 0) || sem_init(&answered, 0, 0) ||
			pthread_create(&thread, NULL, draw_on_request, NULL)))
		err(1, "thread");
	sem_post(&asked);
	sem_wait(&answered);
}

static void draw_in_child(void)
{
	if (!fork()) {
		show(RAND_bytes(drawn, sizeof(drawn)));
		_exit(0);
	}
	wait(NULL);
}

/* One of OpenSSL's own, which takes its seeds from the primary generator. */
static void draw_from_chained_drbg(void)
{
	OSSL_PARAM params[] = { OSSL_PARAM_utf8_string(OSSL_DRBG_PARAM_DIGEST, "SHA256", 6),
				OSSL_PARAM_END };
	EVP_RAND_CTX *drbg =
		EVP_RAND_CTX_new(EVP_RAND_fetch(NULL, "HASH-DRBG", NULL), RAND_get0_primary(NULL));

	show(drbg && EVP_RAND_instantiate(drbg, 256, 0, NULL, 0, params) &&
	     EVP_RAND_generate(drbg, drawn, sizeof(drawn), 256, 0, NULL, 0));
}

static void draw_in_own_context(void)
{
	OSSL_LIB_CTX *context = OSSL_LIB_CTX_new();

	show(RAND_bytes_ex(context, drawn, sizeof(drawn), 0));
	OSSL_LIB_CTX_free(context);
}

/* One more than those since its last seed. */
static void count_primary_requests(void)
{
	unsigned int count = 0;
	OSSL_PARAM params[] = { OSSL_PARAM_uint("generate_counter", &count), OSSL_PARAM_END };

	EVP_RAND_CTX_get_params(RAND_get0_primary(NULL), params);
	printf("%u\n", count);
}

static void refuse_getrandom(void)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getrandom, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(filter) / sizeof(*filter), filter };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		err(77, "seccomp");
}

static void name_provider(const EVP_RAND *algorithm)
{
	puts(algorithm ? OSSL_PROVIDER_get0_name(EVP_RAND_get0_provider(algorithm)) : "none");
	fflush(stdout);
}

static void generate(unsigned int strength, int prediction_resistance, const char *additional)
{
	show(EVP_RAND_generate(RAND_get0_public(NULL), drawn, sizeof(drawn), strength,
			       prediction_resistance, (const void *)additional,
			       strlen(additional)));
}

static void take_step(const char *step, const char *argument)
{
	const unsigned char *input = (const void *)argument;
	size_t len = strlen(argument);

	if (!strcmp(step, "bytes"))
		show(RAND_bytes(drawn, sizeof(drawn)));
	else if (!strcmp(step, "private"))
		show(RAND_priv_bytes(drawn, sizeof(drawn)));
	else if (!strcmp(step, "strength"))
		show(RAND_bytes_ex(NULL, drawn, sizeof(drawn), atoi(argument)));
	else if (!strcmp(step, "additional"))
		generate(0, 0, argument);
	else if (!strcmp(step, "resistance"))
		generate(0, atoi(argument), "");
	else if (!strcmp(step, "thread"))
		draw_in_thread();
	else if (!strcmp(step, "child"))
		draw_in_child();
	else if (!strcmp(step, "chained"))
		draw_from_chained_drbg();
	else if (!strcmp(step, "add"))
		RAND_add(input, (int)len, 0);
	else if (!strcmp(step, "reseed"))
		EVP_RAND_reseed(RAND_get0_public(NULL), 0, input, len, NULL, 0);
	else if (!strcmp(step, "personalize"))
		EVP_RAND_instantiate(RAND_get0_public(NULL), 0, 0, input, len, NULL);
	else if (!strcmp(step, "server"))
		name_provider(EVP_RAND_CTX_get0_rand(RAND_get0_public(NULL)));
	else if (!strcmp(step, "fetch"))
		name_provider(EVP_RAND_fetch(NULL, argument, NULL));
	else if (!strcmp(step, "fips"))
		EVP_default_properties_enable_fips(NULL, 1);
	else if (!strcmp(step, "configure"))
		OSSL_LIB_CTX_load_config(NULL, argument);
	else if (!strcmp(step, "load"))
		OSSL_PROVIDER_load(NULL, argument);
	else if (!strcmp(step, "choose"))
		RAND_set_DRBG_type(NULL, argument, NULL, NULL, "SHA256");
	else if (!strcmp(step, "apart"))
		draw_in_own_context();
	else if (!strcmp(step, "available"))
		puts(OSSL_PROVIDER_available(NULL, argument) ? "yes" : "no");
	else if (!strcmp(step, "requests"))
		count_primary_requests();
	else if (!strcmp(step, "getrandom"))
		show(getrandom(drawn, sizeof(drawn), 0) == sizeof(drawn));
	else if (!strcmp(step, "refuse"))
		refuse_getrandom();
	else
		errx(2, "no step is called %s", step);
}

int main(int argc, char **argv)
{
	OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL);
	for (int i = 1; i < argc; i++) {
		const char *step = strsep(&argv[i], "=");

		take_step(step, argv[i] ? argv[i] : "");
	}
	return 0;
}
