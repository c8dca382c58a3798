/* SPDX-License-Identifier: GPL-2.0 */
/* Every difference between kernels and CPU families. Kbuild sets HAVE_* from the headers. */
#ifndef FR_COMPAT_H
#define FR_COMPAT_H

#ifndef HAVE_LOCAL_LOCK
#error "fastrand needs Linux 5.10 or later, or a kernel with its features: this one lacks local_lock"
#endif
#if !defined(CONFIG_X86_64) && !defined(CONFIG_ARM64)
#error "fastrand needs an x86-64 or arm64 kernel"
#endif

#include <linux/device.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/sched/signal.h>
#include <linux/syscore_ops.h>
#include <linux/uio.h>
/* Where the header has the older calls, linux/random.h includes it if the kernel has them on. */
#ifdef HAVE_RANDOM_LONGS
#include <asm/archrandom.h>
#endif

#ifndef ITER_DEST
#define ITER_DEST READ
#define ITER_SOURCE WRITE
#endif

#ifndef HAVE_ITER_UBUF
/* The iovec lasts to the end of the caller's block, so the iterator must not outlive that. */
#define iov_iter_ubuf(iter, direction, buf, len) \
	iov_iter_init(iter, direction, &(struct iovec){ buf, len }, 1, len)
#endif

#ifndef HAVE_FAULT_IN_ITER
/* Makes the next @size bytes writable, and changes none. Returns how many it could not. */
static inline size_t fault_in_iov_iter_writeable(const struct iov_iter *iter, size_t size)
{
	size_t left = min(size, iov_iter_count(iter)), skip = iter->iov_offset;

	if (!iter_is_iovec(iter))
		return 0;
	for (const struct iovec *segment = iter->iov; left; segment++, skip = 0) {
		unsigned long start = (unsigned long)segment->iov_base + skip;
		size_t len = min(left, segment->iov_len - skip);
		long pages = len ? DIV_ROUND_UP(offset_in_page(start) + len, PAGE_SIZE) : 0;

		if (get_user_pages_unlocked(start & PAGE_MASK, pages, NULL, FOLL_WRITE) != pages)
			break;
		left -= len;
		size -= len;
	}
	return size;
}
#endif

#ifndef HAVE_TASK_SIGPENDING
#define task_sigpending signal_pending
#endif

#ifndef HAVE_TIMER_DELETE_SYNC
#define timer_delete_sync del_timer_sync
#endif

#ifndef HAVE_VMFORK_NOTIFIER
/* As on a newer kernel without CONFIG_VMGENID: it succeeds, and no notice ever comes. */
static inline int register_random_vmfork_notifier(struct notifier_block *block)
{
	return 0;
}

static inline int unregister_random_vmfork_notifier(struct notifier_block *block)
{
	return 0;
}
#endif

/* Constant on newer kernels only. */
typedef typeof(((struct device *)NULL)->bus) fr_bus;

#ifndef HAVE_VM_FLAGS_CLEAR
#define vm_flags_set(vma, flags) ((vma)->vm_flags |= (flags))
#define vm_flags_clear(vma, flags) ((vma)->vm_flags &= ~(flags))
#endif

#ifndef EMPTY_VMA_FLAGS
#define EMPTY_VMA_FLAGS 0
#endif

#ifndef HAVE_VFS_MMAP
#define vfs_mmap call_mmap
#endif

#ifndef HAVE_VMA_SET_FILE
static inline void vma_set_file(struct vm_area_struct *vma, struct file *file)
{
	struct file *old = vma->vm_file;

	vma->vm_file = get_file(file);
	fput(old);
}
#endif

#ifdef HAVE_REGISTER_SYSCORE
#define FR_DEFINE_RESUME_HOOK(name, function)                                   \
	static void name##_call(void *unused)                                   \
	{                                                                       \
		function();                                                     \
	}                                                                       \
	static const struct syscore_ops name##_ops = { .resume = name##_call }; \
	static struct syscore name = { .ops = &name##_ops }
#else
#define FR_DEFINE_RESUME_HOOK(name, function) \
	static struct syscore_ops name = { .resume = function }
#define register_syscore register_syscore_ops
#define unregister_syscore unregister_syscore_ops
#endif

/* FR_WITH_VECTORS(statement) runs it with the vector registers lent to the kernel. */
#ifdef CONFIG_X86_64
#include <asm/fpu/api.h>
#define FR_WITH_VECTORS(statement)  \
	do {                        \
		kernel_fpu_begin(); \
		statement;          \
		kernel_fpu_end();   \
	} while (0)
#elif defined(HAVE_NEON_BUFFER)
#include <asm/neon.h>
/* The buffer receives the registers, keys included, if the task is switched out meanwhile. */
#define FR_WITH_VECTORS(statement)                       \
	do {                                             \
		struct user_fpsimd_state saved;          \
		kernel_neon_begin(&saved);               \
		statement;                               \
		kernel_neon_end(&saved);                 \
		memzero_explicit(&saved, sizeof(saved)); \
	} while (0)
#else
#include <asm/neon.h>
#define FR_WITH_VECTORS(statement)   \
	do {                         \
		kernel_neon_begin(); \
		statement;           \
		kernel_neon_end();   \
	} while (0)
#endif

#ifndef HAVE_RANDOM_LONGS
/* The caller of the real ones must be ready for fewer words than it asked for. */
#define arch_get_random_longs(words, count) arch_get_random_long(words)
#define arch_get_random_seed_longs(words, count) arch_get_random_seed_long(words)
#endif

/* The CPU's seed instruction. On arm64 the kernel's wrapper needs a symbol that is not exported. */
static inline bool fr_cpu_seed(unsigned long *word)
{
#ifdef CONFIG_X86_64
	return arch_get_random_seed_longs(word, 1);
#elif !defined(HAVE_RANDOM_LONGS) && !defined(CONFIG_ARCH_RANDOM)
	return false;
#elif defined(HAVE_RNDRRS)
	return cpus_have_final_cap(ARM64_HAS_RNG) && __arm64_rndrrs(word);
#else
	return cpus_have_final_cap(ARM64_HAS_RNG) && __arm64_rndr(word);
#endif
}

#ifdef CONFIG_X86_64
/* Whether the kernel keeps its own code off 512-bit registers. An older one gets the same list. */
static inline bool fr_cpu_slowed_by_avx512(void)
{
#ifdef X86_FEATURE_PREFER_YMM
	return boot_cpu_has(X86_FEATURE_PREFER_YMM);
#else
	/* By number, since the names differ between kernels: Skylake-X, Ice Lake and Tiger Lake. */
	static const u8 models[] = { 0x55, 0x6a, 0x6c, 0x7d, 0x7e, 0x9d, 0x8c, 0x8d };

	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL && boot_cpu_data.x86 == 6 &&
	       memchr(models, boot_cpu_data.x86_model, sizeof(models));
#endif
}
#endif

/* Some arm64 kernels save a cipher's registers in the task when it is interrupted. */
static inline void fr_wipe_saved_vectors(void)
{
#if defined(CONFIG_ARM64) && defined(HAVE_NEON_SAVE_AREA) && !defined(HAVE_NEON_BUFFER)
	memzero_explicit(&current->thread.kernel_fpsimd_state,
			 sizeof(current->thread.kernel_fpsimd_state));
#endif
}

/*
 * The modules that hold the fast drivers. Asking for a cipher loads none of them when a slow
 * driver is built in. A kernel that lacks one, or has it built in, passes over the name.
 */
#ifdef CONFIG_X86_64
#define FR_DRIVER_MODULES "aesni-intel chacha-x86_64"
#else
#define FR_DRIVER_MODULES "aes-ce-blk chacha-neon"
#endif

#endif
