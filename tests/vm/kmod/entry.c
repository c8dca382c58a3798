// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "core/stack.h"
#include "kmod/backend.h"
#include "kmod/cipher_builtin.h"
#include "kmod/compat.h"
#include "kmod/cpus.h"
#include "kmod/ioctl.h"
#include "kmod/params.h"
#include "kmod/pool.h"
#include "kmod/read.h"
#include "clock.h"
#include "entry.h"

long fr_test_ioctl(struct file *file, unsigned int command, unsigned long argument);
void fr_test_get_random_bytes(void *out, size_t len);
void fr_test_zero_stack(size_t depth);
void fr_test_offer(const struct fr_builtin *builtin, struct fr_backend *backend);

static char *spoil = "";
module_param(spoil, charp, 0);
MODULE_PARM_DESC(spoil, "The builtin cipher that is to give wrong answers");

unsigned long long fr_test_stopped_jiffies;
module_param_named(stopped_jiffies, fr_test_stopped_jiffies, ullong, 0644);
MODULE_PARM_DESC(stopped_jiffies, "What the generators' clock shows, or 0 to let it run");

static bool recording;
static u8 recorded[FR_MAX_KEY_SIZE];
static u64 registers_at_wipe[SCRATCH_REGISTERS];

void fr_test_get_random_bytes(void *out, size_t len)
{
	get_random_bytes(out, len);
	if (recording && len == sizeof(recorded))
		memcpy(recorded, out, len);
}

/* Notes what an interrupt would save below the wipe. A real one seldom lands in so short a time. */
void fr_test_zero_stack(size_t depth)
{
	/* clang-format off */
#ifdef CONFIG_X86_64
	asm volatile(".set .Lat, 0\n\t.irp r,rax,rcx,rdx,rsi,r8,r9,r10,r11\n\t"
		"mov %%\\r, .Lat(%0)\n\t.set .Lat, .Lat + 8\n\t.endr"
		: : "r"(registers_at_wipe) : "memory");
#else
	asm volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n\t"
		"str x\\n, [%0, #8 * \\n]\n\t.endr"
		: : "r"(registers_at_wipe) : "memory");
#endif
	/* clang-format on */
	fr_zero_stack(depth);
}

static int write_nothing(struct fr_cipher *cipher, const u8 *iv, u8 *out, size_t len)
{
	return 0;
}

void __init fr_test_offer(const struct fr_builtin *builtin, struct fr_backend *backend)
{
	static struct fr_cipher_ops spoiled;

	fr_builtin_cipher_offer(builtin, backend);
	if (!strcmp(spoil, backend->driver)) {
		spoiled = *backend->ops;
		spoiled.keystream = write_nothing;
		backend->ops = &spoiled;
	}
}

static int run_on_backend(const struct script_call *call, u8 *out)
{
	const struct script *script = &call->script;
	const struct fr_backend *backend = &fr_backends[fr_algorithms[script->algorithm].cipher];
	struct fr_generator gen;
	int err = backend->algorithm ? fr_backend_attach(backend, &gen) : -ENODEV;

	if (err)
		return err;
	err = script_run(script, &gen, out);
	fr_backend_detach(backend, &gen);
	if (!err &&
	    copy_to_user(u64_to_user_ptr(call->out), out, script->steps[script->count - 1].out_len))
		err = -EFAULT;
	return err;
}

static long run_script(const void __user *from)
{
	struct script_call *call = memdup_user(from, sizeof(*call));
	u8 *out;
	int err;

	if (IS_ERR(call))
		return PTR_ERR(call);
	out = kmalloc(SCRIPT_MAX_OUTPUT, GFP_KERNEL);
	err = out ? run_on_backend(call, out) : -ENOMEM;
	kfree(out);
	kfree(call);
	return err;
}

static long reveal(struct file *file, void __user *to)
{
	const struct fr_generator *gen;
	struct secrets secrets;
	struct fr_digest pool;
	long err;

	local_lock(&fr_cpus->lock);
	gen = &this_cpu_ptr(fr_cpus)->instances[fr_file_stream(file)->kind].generator;
	memcpy(secrets.key, gen->key, sizeof(secrets.key));
	memcpy(secrets.v, gen->v, sizeof(secrets.v));
	local_unlock(&fr_cpus->lock);
	fr_pool_read(&pool);
	memcpy(secrets.pool, &pool, sizeof(pool));
	memcpy(secrets.entropy, recorded, sizeof(recorded));
	err = copy_to_user(to, &secrets, sizeof(secrets)) ? -EFAULT : 0;
	memzero_explicit(&secrets, sizeof(secrets));
	memzero_explicit(&pool, sizeof(pool));
	return err;
}

static bool buffer_is_wiped(struct file *file)
{
	const struct fr_instance *instance;
	bool wiped;

	local_lock(&fr_cpus->lock);
	instance = &this_cpu_ptr(fr_cpus)->instances[fr_file_stream(file)->kind];
	wiped = !memchr_inv(instance->buffer + instance->buffered, 0,
			    fr_params.buffer_size - instance->buffered);
	local_unlock(&fr_cpus->lock);
	return wiped;
}

/* Bytewise, so that this puts no word of the key in a register. */
static void note_key(volatile u8 *key, enum fr_cipher_kind kind)
{
	for (size_t i = 0; i < FR_MAX_KEY_SIZE; i++)
		key[i] = raw_cpu_ptr(fr_cpus)->instances[kind].generator.key[i];
}

/* The stack is copied from inside the call, since the next interrupt would overwrite it. */
static long interrupted_read(struct file *file, struct interrupted_read __user *user)
{
	static struct interrupted_read call;
	unsigned long *stack = (unsigned long *)current_stack_pointer - ARRAY_SIZE(call.stack);
	u64 ticks;

	if (copy_from_user(&call, user, sizeof(call)) ||
	    !access_ok(u64_to_user_ptr(call.out), call.len))
		return -EFAULT;
	do {
		note_key(call.key, fr_file_stream(file)->kind);
		ticks = READ_ONCE(current->stime);
		if (fr_read(file, u64_to_user_ptr(call.out), call.len, NULL) != call.len)
			return -EIO;
	} while (READ_ONCE(current->stime) == ticks);
	local_irq_disable();
	for (size_t i = ARRAY_SIZE(call.stack); i--;)
		call.stack[i] = READ_ONCE_NOCHECK(stack[i]);
	local_irq_enable();
	memcpy(call.registers, registers_at_wipe, sizeof(call.registers));
	if (copy_to_user(user, &call, sizeof(call)))
		return -EFAULT;
	memzero_explicit(&call, sizeof(call));
	return 0;
}

long fr_test_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	switch (command) {
	case TEST_IOC_SCRIPT:
		return run_script((void __user *)argument);
	case TEST_IOC_SECRETS:
		return reveal(file, (void __user *)argument);
	case TEST_IOC_INTERRUPTED_READ:
		return interrupted_read(file, (void __user *)argument);
	case TEST_IOC_BUFFER_IS_WIPED:
		return buffer_is_wiped(file);
	case TEST_IOC_RECORD_ENTROPY:
		recording = true;
		return 0;
	}
	return fr_ioctl(file, command, argument);
}
