// SPDX-License-Identifier: MIT
/*
 * A run is cut into whole chunks, which the threads share out, and a tail. Every thread has an
 * instance of its own. Seeded ones all hold the same stream: each skips to the chunk it has
 * claimed, and waits for its turn to write. Unseeded chunks may be written in any order.
 */
#include <pthread.h>
#include <sched.h>

#include "cli/buffer.h"
#include "cli/encode.h"
#include "cli/fresh.h"
#include "cli/generator.h"
#include "cli/message.h"

/*
 * Whole requests of the seeded stream, and a multiple of 3 so that base64 needs no padding. It
 * hides the cost of a write() and still fits a level 2 cache.
 */
#define CHUNK_SIZE ((size_t)6 * 65536)
#define BASE32_CHUNK_SIZE ((size_t)5 * 65536) /* base32 needs a multiple of 5 */
#define MIN_CHUNKS_TO_GIVE 8 /* enough to repay a huge page */
#define MIN_CHUNKS_A_THREAD 8 /* enough to repay its start */
#define THREAD_STACK_SIZE ((size_t)256 << 10)

struct run {
	encoder *encode; /* or NULL */
	bool seeded;
	bool gives_pages; /* to a pipe, in place of a copy */
	uint64_t start; /* of the first chunk, in the stream */
	uint64_t chunks;
	size_t chunk_size;

	pthread_mutex_t lock;
	pthread_cond_t turn_changed;
	uint64_t claimed, written;
	int error;
};

struct worker {
	struct run *run;
	struct fastrand_rng *rng;
	uint64_t position; /* of its instance, in the stream */
	struct buffer raw, text;
	pthread_t thread;
};

static struct flag hex_flag = { "hex", 0, NULL, "Print as hexadecimal, on one line", NULL };
static struct flag base64_flag = { "base64", 0, NULL, "Print as base64, on one line", NULL };
static struct flag base64url_flag = { "base64url", 0, NULL,
				      "Print as base64 with - and _, and no padding", NULL };
static struct flag base32_flag = { "base32", 0, NULL, "Print as base32, on one line", NULL };
static struct flag offset_flag = { "offset", 0, "SIZE", "Start at this byte of the seeded stream",
				   NULL };
static struct flag threads_flag = { "threads", 't', "N", "Generate on up to N threads", NULL };

/* Makes the @len bytes at @position in @raw. Returns the output, and changes @len to its length. */
static const uint8_t *produce(struct worker *worker, uint64_t position, uint8_t *raw, size_t *len)
{
	if (worker->run->seeded && position != worker->position)
		fastrand_rng_skip(worker->rng, position - worker->position);
	worker->position = position + *len;
	fastrand_rng_bytes(worker->rng, raw, *len);
	if (!worker->run->encode)
		return raw;
	*len = worker->run->encode(worker->text.data, raw, *len);
	return worker->text.data;
}

static bool claim_chunk(struct run *run, uint64_t *chunk)
{
	bool claimed;

	pthread_mutex_lock(&run->lock);
	claimed = !run->error && run->claimed < run->chunks;
	*chunk = run->claimed;
	run->claimed += claimed;
	pthread_mutex_unlock(&run->lock);
	return claimed;
}

/* Returns false if the run has failed meanwhile. */
static bool await_turn(struct run *run, uint64_t chunk)
{
	bool failed;

	pthread_mutex_lock(&run->lock);
	while (!run->error && run->written != chunk)
		pthread_cond_wait(&run->turn_changed, &run->lock);
	failed = run->error;
	pthread_mutex_unlock(&run->lock);
	return !failed;
}

static void finish_chunk(struct run *run, int error)
{
	pthread_mutex_lock(&run->lock);
	run->written++;
	if (!run->error)
		run->error = error;
	pthread_cond_broadcast(&run->turn_changed);
	pthread_mutex_unlock(&run->lock);
}

static void *work(void *argument)
{
	struct worker *worker = argument;
	struct run *run = worker->run;
	uint64_t chunk;

	while (claim_chunk(run, &chunk)) {
		size_t len = run->chunk_size;
		uint8_t *fresh = run->gives_pages ? fresh_take(len) : NULL;
		const uint8_t *data = produce(worker, run->start + chunk * run->chunk_size,
					      fresh ? fresh : worker->raw.data, &len);

		if (run->seeded && !await_turn(run, chunk))
			break;
		finish_chunk(run, fresh ? output_give(data, len) : output_write_direct(data, len));
		progress_add(run->chunk_size);
	}
	return NULL;
}

static void write_chunks(struct run *run, struct worker *workers, size_t threads)
{
	pthread_attr_t attributes;
	size_t started = 1;

	output_flush();
	run->claimed = 0;
	run->written = 0;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
	/* If the system refuses a thread, those that it allowed give the same output. */
	while (started < threads &&
	       !pthread_create(&workers[started].thread, &attributes, work, &workers[started]))
		started++;
	pthread_attr_destroy(&attributes);
	work(&workers[0]);
	while (--started)
		pthread_join(workers[started].thread, NULL);
	fresh_release();
	if (run->error)
		output_fail(run->error);
	run->start += run->chunks * run->chunk_size;
}

static void write_tail(struct run *run, struct worker *worker, size_t size)
{
	size_t len = size;
	const uint8_t *data = produce(worker, run->start, worker->raw.data, &len);

	output_write(data, len);
	if (run->encode)
		output_write(&(char){ line_ending() }, 1);
	run->start += size;
	progress_add(size);
}

static encoder *requested_encoder(void)
{
	int given = !!hex_flag.value + !!base64_flag.value + !!base64url_flag.value +
		    !!base32_flag.value;

	if (given > 1)
		fail_usage("give only one of --hex, --base64, --base64url and --base32");
	if (!given && zero_flag.value)
		fail_usage("-z ends lines, and raw bytes have none; ask for text, as with --hex");
	if (hex_flag.value)
		return encode_hex;
	if (base32_flag.value)
		return encode_base32;
	if (base64url_flag.value)
		return encode_base64url;
	return base64_flag.value ? encode_base64 : NULL;
}

/* A thread with no CPU of its own would only make the others wait for their turns. */
static size_t useful_threads(uint64_t chunks)
{
	uint64_t threads, most = chunks / MIN_CHUNKS_A_THREAD;
	cpu_set_t cpus;

	if (!threads_flag.value)
		return 1;
	threads = size_argument("thread count", threads_flag.value, 1, MAX_GENERATORS);
	if (!sched_getaffinity(0, sizeof(cpus), &cpus) && most > (uint64_t)CPU_COUNT(&cpus))
		most = CPU_COUNT(&cpus);
	return (size_t)(threads <= most ? threads : most ? most : 1);
}

static uint64_t requested_offset(void)
{
	if (offset_flag.value && !generator_is_seeded())
		fail_usage("--offset needs a seed, since only a seeded stream has places");
	return offset_flag.value ? size_argument("offset", offset_flag.value, 0, INT64_MAX) : 0;
}

static void run_bytes(char *const operands[])
{
	static struct worker workers[MAX_GENERATORS];
	static struct run run = { .lock = PTHREAD_MUTEX_INITIALIZER,
				  .turn_changed = PTHREAD_COND_INITIALIZER };
	bool endless = !operands[0];
	uint64_t size = endless ? 0 : size_argument("size", operands[0], 0, UINT64_MAX);
	uint64_t count = requested_count();
	enum output_kind text_kind = endless ? OUTPUT_ENDLESS_TEXT : OUTPUT_TEXT;
	size_t tail, threads, room;
	struct fastrand_rng *const *instances;

	if (endless && count_flag.value)
		fail_usage("-n needs a size, as in: fastrand bytes 16 --hex -n %s",
			   count_flag.value);
	run.encode = requested_encoder();
	run.seeded = generator_is_seeded();
	run.start = requested_offset();
	run.chunk_size = base32_flag.value ? BASE32_CHUNK_SIZE : CHUNK_SIZE;
	run.chunks = endless ? UINT64_MAX : size / run.chunk_size;
	tail = (size_t)(size % run.chunk_size);
	room = run.chunks ? run.chunk_size : tail;
	threads = useful_threads(run.chunks);
	instances = generator_open_many(threads);
	for (size_t i = 0; i < threads; i++) {
		workers[i].run = &run;
		workers[i].rng = instances[i];
		buffer_extend(&workers[i].raw, room);
		if (run.encode)
			buffer_extend(&workers[i].text, 2 * room + 8);
	}

	output_open(run.encode ? text_kind : OUTPUT_BINARY, (double)size * (double)count,
		    PROGRESS_BYTES);
	/* Only one thread can give pages, and that saves more than further threads would. */
	run.gives_pages = run.chunks >= MIN_CHUNKS_TO_GIVE && !run.encode && output_is_pipe();
	if (run.gives_pages)
		threads = 1;
	/* Nothing, however many times over, takes no time. */
	while ((size || endless || run.encode) && count--) {
		if (run.chunks)
			write_chunks(&run, workers, threads);
		write_tail(&run, &workers[0], tail);
	}
}

const struct command bytes_command = {
	.name = "bytes",
	.operands = " [SIZE]",
	.max_operands = 1,
	.summary = "Write random bytes",
	.details =
		"Without SIZE there is no end. 4K and 4KiB are 4,096 and 4KB is 4,000; likewise\n"
		"M, G, T, P and E, in any letter case. SIZE counts the bytes before encoding.\n",
	.examples = "  fastrand bytes 1G >file\n"
		    "  fastrand bytes 32 -o secret.key\n"
		    "  fastrand bytes 16 --hex -n 5\n"
		    "  fastrand bytes 10M --seed 'trial 7' | sha256sum\n",
	.flags = FLAGS(&hex_flag, &base64_flag, &base64url_flag, &base32_flag, &offset_flag,
		       &threads_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_bytes,
};
