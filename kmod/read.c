// SPDX-License-Identifier: GPL-2.0
/*
 * Reading. Output is made in the CPU's own memory, copied out with page faults off, and wiped,
 * each under the CPU's lock. Anything shorter than the buffer comes from the buffer; the rest is
 * made in chunks of one generator request each. Page faults are taken with the lock released and
 * what missed the copy is thrown away, so a reader that waits for a page holds nothing.
 */
#include <linux/random.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "core/stack.h"
#include "backend.h"
#include "compat.h"
#include "read.h"
#include "seed.h"

#define BOUNCE_SIZE 256
#define LONGEST_RUN (16 * FR_CHUNK_SIZE)
/* A copy passes output through registers, which an interrupt or a fault saves below its frames. */
#define COPY_STACK_DEPTH FR_STACK_DEPTH(384)

static __always_inline bool wants_reseed_first(const struct fr_stream *stream)
{
	return stream->prediction_resistance || READ_ONCE(fr_params.prediction_resistance);
}

/* A call of memset would be the dearest step of the commonest reads. Two stores may overlap. */
static __always_inline void wipe_small_read(u8 *bytes, size_t len)
{
	if (len >= sizeof(u64) && len <= 2 * sizeof(u64)) {
		memzero_explicit(bytes, sizeof(u64));
		memzero_explicit(bytes + len - sizeof(u64), sizeof(u64));
	} else {
		memzero_explicit(bytes, len);
	}
}

/* The common small read. It leaves the vector registers alone. */
static __always_inline bool read_from_buffer(enum fr_cipher_kind kind, char __user *buf, size_t len)
{
	struct fr_instance *instance;
	struct fr_cpu *cpu;
	bool done = false;

	local_lock(&fr_cpus->lock);
	cpu = this_cpu_ptr(fr_cpus);
	instance = &cpu->instances[kind];
	if (likely(len && len <= instance->buffered &&
		   fr_seed_is_current(instance, FR_THIS_TICK))) {
		u8 *bytes = instance->buffer + (instance->buffered -= len);

		/*
		 * vfs_read() has checked the destination, and the test above bounds the source.
		 * Hardened usercopy would check it again, for a fifth of the whole system call.
		 * An interrupt would leave output on the stack, which is dearer to wipe.
		 */
		pagefault_disable();
		local_irq_disable();
		done = !raw_copy_to_user(buf, bytes, len);
		fr_clear_scratch_registers();
		local_irq_enable();
		pagefault_enable();
		wipe_small_read(bytes, len);
		if (likely(done)) {
			cpu->counters.bytes += len;
			cpu->counters.reads++;
		}
	}
	local_unlock(&fr_cpus->lock);
	return done;
}

static noinline ssize_t read_slowly(struct file *file, char __user *buf, size_t len)
{
	struct iov_iter to;

	iov_iter_ubuf(&to, ITER_DEST, buf, len);
	return fr_stream_fill(fr_file_stream(file), &to, file->f_flags & O_NONBLOCK);
}

ssize_t fr_read(struct file *file, char __user *buf, size_t len, loff_t *position)
{
	const struct fr_stream *stream = fr_file_stream(file);

	if (likely(!wants_reseed_first(stream) && read_from_buffer(stream->kind, buf, len)))
		return len;
	return read_slowly(file, buf, len);
}

ssize_t fr_read_iter(struct kiocb *request, struct iov_iter *to)
{
	struct file *file = request->ki_filp;
	bool nonblocking = (request->ki_flags & IOCB_NOWAIT) || (file->f_flags & O_NONBLOCK);

	return fr_stream_fill(fr_file_stream(file), to, nonblocking);
}

static int generate(struct fr_cpu *cpu, const struct fr_stream *stream, u8 *out, size_t len,
		    u64 age_limit)
{
	struct fr_instance *instance = &cpu->instances[stream->kind];
	int err = fr_instance_generate(instance, out, len, stream->additional,
				       wants_reseed_first(stream), age_limit);

	fr_wipe_saved_vectors();
	if (unlikely(err)) {
		fr_instance_drop_buffer(instance);
		memzero_explicit(cpu->scratch, FR_CHUNK_SIZE);
		pr_err_ratelimited("%s failed (error %d)\n", fr_backends[stream->kind].driver, err);
		return -EIO;
	}
	return 0;
}

static u8 *take_from_generator(struct fr_cpu *cpu, const struct fr_stream *stream, size_t *len,
			       u64 age_limit)
{
	struct fr_instance *instance = &cpu->instances[stream->kind];
	int err;

	if (*len >= fr_params.buffer_size || stream->additional.len || wants_reseed_first(stream)) {
		err = generate(cpu, stream, cpu->scratch, *len, age_limit);
		return err ? ERR_PTR(err) : cpu->scratch;
	}
	if (!instance->buffered || !fr_seed_is_current(instance, age_limit)) {
		err = generate(cpu, stream, instance->buffer, fr_params.buffer_size, age_limit);
		if (err)
			return ERR_PTR(err);
		instance->buffered = fr_params.buffer_size;
	}
	*len = min(*len, instance->buffered);
	instance->buffered -= *len;
	return instance->buffer + instance->buffered;
}

static_assert(2 * FR_LONE_BYTES <= FR_CHUNK_SIZE);

/* Returns up to *@len fresh bytes, which the caller wipes before it unlocks, and their number. */
static u8 *take(struct fr_cpu *cpu, const struct fr_stream *stream, size_t *len)
{
	u8 *bytes;

	if (unlikely(!cpu->scratch))
		return ERR_PTR(-ENODEV);
	/* It reseeds anyway. A reseed for the tick would drop the other readers' buffer too. */
	if (wants_reseed_first(stream))
		return take_from_generator(cpu, stream, len, fr_reseed_interval());
	if (!fr_instance_admit_lone_read(&cpu->instances[stream->kind], *len))
		return take_from_generator(cpu, stream, len, FR_THIS_TICK);

	bytes = take_from_generator(cpu, stream, len, fr_reseed_interval());
	if (!IS_ERR(bytes))
		fr_xor_kernel_bytes(bytes, *len, cpu->scratch + FR_LONE_BYTES);
	return bytes;
}

/* On CPUs without fast short stores, memset is a plain loop and clear_page is not. */
static void wipe(u8 *bytes, size_t len)
{
	for (; len >= PAGE_SIZE && PAGE_ALIGNED(bytes); len -= PAGE_SIZE, bytes += PAGE_SIZE)
		clear_page(bytes);
	memzero_explicit(bytes, len);
}

/*
 * Copies one piece, or a run of chunks, without sleeping. *@missed tells whether the destination
 * refused some of it. Each chunk overwrites the last, so one wipe serves a run. For that the task
 * stays on its CPU, though it can be preempted between chunks.
 */
static ssize_t copy_piece(const struct fr_stream *stream, struct iov_iter *to, bool *missed)
{
	size_t done = 0, len, copied;
	bool run_goes_on;
	u8 *bytes;

	migrate_disable();
	do {
		len = fr_min(iov_iter_count(to), FR_CHUNK_SIZE);
		local_lock(&fr_cpus->lock);
		bytes = take(this_cpu_ptr(fr_cpus), stream, &len);
		if (IS_ERR(bytes)) {
			local_unlock(&fr_cpus->lock);
			break;
		}
		pagefault_disable();
		copied = _copy_to_iter(bytes, len, to); /* take() has bounded the source */
		pagefault_enable();
		done += copied;
		*missed |= copied < len;
		run_goes_on = !*missed && iov_iter_count(to) >= FR_CHUNK_SIZE &&
			      done < LONGEST_RUN && !need_resched();
		if (!run_goes_on)
			wipe(bytes, len);
		local_unlock(&fr_cpus->lock);
	} while (run_goes_on);
	migrate_enable();
	fr_wipe_stack(COPY_STACK_DEPTH);
	return done || !IS_ERR(bytes) ? done : PTR_ERR(bytes);
}

/* Copies a little through the stack. It may sleep, and so copies nothing only if nothing can be. */
static noinline ssize_t bounce_piece(const struct fr_stream *stream, struct iov_iter *to)
{
	u8 bounce[BOUNCE_SIZE];
	struct kvec vector = { bounce, fr_min(iov_iter_count(to), sizeof(bounce)) };
	struct iov_iter to_stack;
	bool missed = false;
	ssize_t copied;

	iov_iter_kvec(&to_stack, ITER_DEST, &vector, 1, vector.iov_len);
	copied = copy_piece(stream, &to_stack, &missed);
	if (copied > 0)
		copied = copy_to_iter(bounce, fr_min(copied, sizeof(bounce)), to) ?: -EFAULT;
	memzero_explicit(bounce, sizeof(bounce));
	fr_wipe_stack(COPY_STACK_DEPTH);
	return copied;
}

static void count_read(size_t bytes)
{
	local_lock(&fr_cpus->lock);
	this_cpu_ptr(fr_cpus)->counters.bytes += bytes;
	this_cpu_ptr(fr_cpus)->counters.reads++;
	local_unlock(&fr_cpus->lock);
}

ssize_t fr_stream_fill(const struct fr_stream *stream, struct iov_iter *to, bool nonblocking)
{
	bool faults_expected = false;
	size_t done = 0;
	ssize_t copied;

	if (!iov_iter_count(to))
		return 0;
	if (unlikely(!rng_is_initialized())) {
		int err = nonblocking ? -EAGAIN : wait_for_random_bytes();

		if (err)
			return err;
	}

	for (;;) {
		bool faulted_in = faults_expected;

		/* Untouched memory would otherwise waste a chunk on every page. */
		if (unlikely(faults_expected))
			fault_in_iov_iter_writeable(to, FR_CHUNK_SIZE);
		copied = copy_piece(stream, to, &faults_expected);
		if (unlikely(!copied && faulted_in))
			copied = bounce_piece(stream, to);
		if (copied < 0)
			break;
		done += copied;
		/* Not signal_pending(), which io_uring's completions raise too. */
		if (!iov_iter_count(to) || (done >= PAGE_SIZE && task_sigpending(current)))
			break;
		cond_resched();
	}
	if (!done)
		return copied;
	count_read(done);
	return done;
}
