// SPDX-License-Identifier: MIT
/* The methods of fastrand.Native. A handle is a seeded instance, or 0 for the thread's generator. */
#include <endian.h>
#include <jni.h>
#include <stdbool.h>
#include <string.h>

#include "fastrand.h"

/* Up to here a copy costs less than pinning the array. */
#define MOST_COPIED 256
/* The collector waits for as long as an array is pinned. */
#define MOST_PINNED (256 << 10)

static struct fastrand_rng *rng_of(jlong handle)
{
	return (struct fastrand_rng *)(intptr_t)handle; /* NOLINT(performance-no-int-to-ptr) */
}

static void throw_new(JNIEnv *env, const char *class_name, const char *message)
{
	jclass class = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, class_name);

	if (class)
		(*env)->ThrowNew(env, class, message);
}

static bool succeeded(JNIEnv *env, int err)
{
	if (err)
		throw_new(env, "java/security/ProviderException", fastrand_strerror(err));
	return !err;
}

static int fill_pinned(JNIEnv *env, jlong handle, jbyteArray array, size_t len, uint64_t flags)
{
	int err = 0;

	for (size_t done = 0; done < len && !err; done += MOST_PINNED) {
		char *bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
		size_t piece = len - done < MOST_PINNED ? len - done : MOST_PINNED;

		if (!bytes)
			return -ENOMEM;
		err = fastrand_rng_request(rng_of(handle), bytes + done, piece, NULL, 0, flags);
		(*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
	}
	return err;
}

static void fill(JNIEnv *env, jclass class, jlong handle, jbyteArray array, jint len)
{
	jbyte bytes[MOST_COPIED];

	(void)class;
	if (len > MOST_COPIED) {
		succeeded(env, fill_pinned(env, handle, array, len, 0));
	} else if (succeeded(env, fastrand_rng_fill(rng_of(handle), bytes, len))) {
		(*env)->SetByteArrayRegion(env, array, 0, len, bytes);
		explicit_bzero(bytes, len);
	}
}

static void fill_after_reseed(JNIEnv *env, jclass class, jbyteArray array)
{
	(void)class;
	succeeded(env, fill_pinned(env, 0, array, (*env)->GetArrayLength(env, array),
				   FASTRAND_PREDICTION_RESISTANCE));
}

static jlong word(JNIEnv *env, jclass class, jlong handle, jint size)
{
	uint64_t bytes = 0;

	(void)class;
	succeeded(env, fastrand_rng_fill(rng_of(handle), &bytes, size));
	return (jlong)le64toh(bytes);
}

static jlong below(JNIEnv *env, jclass class, jlong handle, jlong bound)
{
	uint64_t number = 0;

	(void)class;
	succeeded(env, fastrand_rng_fill_below(rng_of(handle), &number, 1, bound));
	return (jlong)number;
}

static void reseed(JNIEnv *env, jclass class, jbyteArray input)
{
	jsize len = (*env)->GetArrayLength(env, input);
	void *bytes = (*env)->GetPrimitiveArrayCritical(env, input, NULL);
	int err = bytes ? fastrand_rng_reseed(NULL, bytes, len) : -ENOMEM;

	(void)class;
	if (bytes)
		(*env)->ReleasePrimitiveArrayCritical(env, input, bytes, JNI_ABORT);
	succeeded(env, err);
}

/* @joined is the seed, the personalization, and the algorithm's name with a NUL. */
static jlong open_seeded(JNIEnv *env, jclass class, jbyteArray joined, jint seed_len,
			 jint personalization_len)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	char *bytes = (*env)->GetPrimitiveArrayCritical(env, joined, NULL);
	char error[FASTRAND_ERROR_SIZE];
	struct fastrand_rng *rng;
	int err;

	(void)class;
	if (!succeeded(env, bytes ? 0 : -ENOMEM))
		return 0;
	options.seed = bytes;
	options.seed_len = seed_len;
	options.personalization = bytes + seed_len;
	options.personalization_len = personalization_len;
	options.algorithm = bytes + seed_len + personalization_len;
	err = fastrand_rng_new(&rng, &options, error, sizeof(error));
	(*env)->ReleasePrimitiveArrayCritical(env, joined, bytes, JNI_ABORT);
	if (err)
		throw_new(env, "java/lang/IllegalArgumentException", error);
	return (intptr_t)rng;
}

static void close_seeded(JNIEnv *env, jclass class, jlong handle)
{
	(void)env;
	(void)class;
	fastrand_rng_free(rng_of(handle));
}

JNIEXPORT jint JNI_OnLoad(JavaVM *machine, void *reserved)
{
	static const JNINativeMethod methods[] = {
		{ "fill", "(J[BI)V", fill },
		{ "fillAfterReseed", "([B)V", fill_after_reseed },
		{ "word", "(JI)J", word },
		{ "below", "(JJ)J", below },
		{ "reseed", "([B)V", reseed },
		{ "openSeeded", "([BII)J", open_seeded },
		{ "closeSeeded", "(J)V", close_seeded },
	};
	JNIEnv *env;
	jclass class;

	(void)reserved;
	if ((*machine)->GetEnv(machine, (void **)&env, JNI_VERSION_10))
		return JNI_ERR;
	class = (*env)->FindClass(env, "fastrand/Native");
	if (!class ||
	    (*env)->RegisterNatives(env, class, methods, sizeof(methods) / sizeof(*methods)))
		return JNI_ERR;
	return JNI_VERSION_10;
}
