/* SPDX-License-Identifier: MIT */
/*
 * The interface of /dev/fastrand beyond read and write. See fastrand(4).
 *
 * Structures have one layout for 32- and 64-bit callers and grow only at the end. The request
 * number carries the size, so a program built with any version of this header works with any
 * module: fields that the module lacks read as zero, and must be zero when passed in (E2BIG).
 * Unknown flags give EINVAL.
 */
#ifndef FASTRAND_IOCTL_H
#define FASTRAND_IOCTL_H

/* musl-gcc comes without the kernel's headers. */
#if defined(__has_include) && !defined(__KERNEL__)
#if !__has_include(<linux/ioctl.h>)
#define FASTRAND_NO_KERNEL_HEADERS
#endif
#endif

#ifdef FASTRAND_NO_KERNEL_HEADERS
#include <stdint.h>
#include <sys/ioctl.h>
typedef uint32_t __u32;
typedef unsigned long long __aligned_u64 __attribute__((__aligned__(8)));
#else
#include <linux/ioctl.h>
#include <linux/types.h>
#endif

#define FASTRAND_DEVICE_PATH "/dev/fastrand"
#define FASTRAND_CONTROL_PATH "/dev/fastrand-ctl"
#define FASTRAND_SYSFS_PATH "/sys/class/misc/fastrand"

/* "fastrand" in little-endian ASCII. */
#define FASTRAND_DEVICE_MAGIC 0x646e617274736166ULL

struct fastrand_device_info {
	__aligned_u64 magic;
	char generator[16];
	char driver[128];
};

/* Every request made through this open file reseeds first and bypasses the buffer. */
#define FASTRAND_FILE_PREDICTION_RESISTANCE (1U << 0)

#define FASTRAND_DEVICE_MAX_ADDITIONAL 256

struct fastrand_device_request {
	__aligned_u64 out; /* address */
	__aligned_u64 additional; /* address */
	__u32 out_len;
	__u32 additional_len;
	__u32 flags; /* FASTRAND_FILE_*, for this request alone */
	__u32 reserved; /* zero */
};

/* A clone of this virtual machine raises the generation, whether or not anyone reads the device. */
#define FASTRAND_PAGE_CLONES_DETECTED (1U << 0)
/*
 * The module has been unloaded. It set the flags to this alone, and then raised the generation for
 * the last time. The page stays readable, and a module loaded later has a page of its own.
 */
#define FASTRAND_PAGE_UNLOADED (1U << 1)
/*
 * A read-only mmap of one page, at an offset of one page, shows the hypervisor's vmclock page. That
 * mapping goes on working after an unload.
 */
#define FASTRAND_PAGE_VMCLOCK (1U << 2)
/* A read of the device that starts after a snapshot is restored differs from clone to clone. */
#define FASTRAND_PAGE_READS_DIFFER_AT_ONCE (1U << 3)

/*
 * What a read-only mmap of one page at offset 0 shows. The rest of the page is zero. Whoever
 * keeps random state must reseed it when the generation, which is never 0, differs from the one
 * read before seeding. Once the file is closed, a mapping does not keep the module loaded.
 */
struct fastrand_page {
	__aligned_u64 generation;
	__u32 flags;
	__u32 reserved;
};

#define FASTRAND_IOC_TYPE 0xFA

/* On the ordinary nodes. GENERATE returns the number of bytes written, as read does. */
#define FASTRAND_IOC_GET_INFO _IOR(FASTRAND_IOC_TYPE, 0x00, struct fastrand_device_info)
#define FASTRAND_IOC_GET_FLAGS _IOR(FASTRAND_IOC_TYPE, 0x01, __u32)
#define FASTRAND_IOC_SET_FLAGS _IOW(FASTRAND_IOC_TYPE, 0x02, __u32)
#define FASTRAND_IOC_GENERATE _IOW(FASTRAND_IOC_TYPE, 0x03, struct fastrand_device_request)

/* On the control node, opened for writing: every generator reseeds before its next output. */
#define FASTRAND_IOC_RESEED _IO(FASTRAND_IOC_TYPE, 0x40)
/*
 * On the control node, opened for writing: repeats the self-tests. EBADMSG means a wrong answer,
 * after which that cipher's nodes give EIO until the module is loaded again. Any other error means
 * that a test could not run.
 */
#define FASTRAND_IOC_SELFTEST _IO(FASTRAND_IOC_TYPE, 0x41)
/*
 * On the control node, opened for writing, with CAP_SYS_ADMIN: declares that this machine is a new
 * clone. The argument points at flags, of which there are none yet.
 */
#define FASTRAND_IOC_CLONED _IOW(FASTRAND_IOC_TYPE, 0x42, __u32)

#endif
