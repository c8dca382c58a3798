// SPDX-License-Identifier: MIT
#include "daemon/ring.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "daemon/util.h"

#define X32_SYSCALL_BIT 0x40000000U

/* Before 2.4, liburing exports no wrapper for restrictions, and before 2.3 none for this call. */
static int register_with_ring(const struct io_uring *ring, unsigned int opcode, const void *items,
			      unsigned int count)
{
	return syscall(SYS_io_uring_register, ring->ring_fd, opcode, items, count) < 0 ? -errno : 0;
}

int ring_open_restricted(struct io_uring *ring, unsigned int entries)
{
	const struct io_uring_restriction allowed[] = {
		{ .opcode = IORING_RESTRICTION_SQE_OP, .sqe_op = IORING_OP_READ },
		{ .opcode = IORING_RESTRICTION_SQE_OP, .sqe_op = IORING_OP_ASYNC_CANCEL },
		{ .opcode = IORING_RESTRICTION_SQE_FLAGS_ALLOWED, .sqe_flags = IOSQE_ASYNC },
		/* Unused and harmless. Recent kernels allow every registration if none is named. */
		{ .opcode = IORING_RESTRICTION_REGISTER_OP, .register_op = IORING_REGISTER_PROBE },
	};
	/* A kernel worker for every entry, or blocked reads could use them all up. */
	unsigned int workers[2] = { entries, entries };
	int err = io_uring_queue_init(entries, ring, IORING_SETUP_R_DISABLED);

	if (err)
		return err;

	/* Without this feature liburing would time a wait with an operation of its own. */
	err = ring->features & IORING_FEAT_EXT_ARG ? 0 : -EOPNOTSUPP;
	if (!err)
		err = io_uring_register_iowq_max_workers(ring, workers);
	if (!err)
		err = register_with_ring(ring, IORING_REGISTER_RESTRICTIONS, allowed,
					 ARRAY_SIZE(allowed));
	if (!err)
		err = register_with_ring(ring, IORING_REGISTER_ENABLE_RINGS, NULL, 0);
	if (err)
		io_uring_queue_exit(ring);
	return err;
}

int ring_forbid_others(void)
{
	/* The call has one number in every ABI of x86 and Arm, so the ABI needs no check. */
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, ~X32_SYSCALL_BIT),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { .len = ARRAY_SIZE(filter), .filter = filter };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0))
		return -errno;
	return 0;
}
