// SPDX-License-Identifier: GPL-2.0
/* The ioctls of the ordinary nodes. None of them is privileged. */
#include <linux/random.h>
#include <linux/uaccess.h>

#include <fastrand_ioctl.h>
#include "backend.h"
#include "compat.h"
#include "ioctl.h"
#include "read.h"

#define KNOWN_FLAGS FASTRAND_FILE_PREDICTION_RESISTANCE
#define WITHOUT_SIZE(command) ((command) & ~IOCSIZE_MASK)

/* An open file only points into this table, so it costs no memory. */
static const struct fr_stream streams[FR_CIPHER_KINDS][2] = {
	{ { FR_CIPHER_AES, false }, { FR_CIPHER_AES, true } },
	{ { FR_CIPHER_CHACHA20, false }, { FR_CIPHER_CHACHA20, true } },
	{ { FR_CIPHER_BLAKE3, false }, { FR_CIPHER_BLAKE3, true } },
};

void fr_file_set_stream(struct file *file, enum fr_cipher_kind kind, bool prediction_resistance)
{
	WRITE_ONCE(file->private_data, (void *)&streams[kind][prediction_resistance]);
}

static long get_info(const struct fr_stream *stream, void __user *to, size_t size)
{
	const struct fr_backend *backend = &fr_backends[stream->kind];
	struct fastrand_device_info info = { .magic = FASTRAND_DEVICE_MAGIC };
	size_t known = min(size, sizeof(info));

	if (size < offsetofend(struct fastrand_device_info, driver))
		return -EINVAL;
	strscpy(info.generator, backend->algorithm->name, sizeof(info.generator));
	strscpy(info.driver, backend->driver, sizeof(info.driver));
	return copy_to_user(to, &info, known) || clear_user(to + known, size - known) ? -EFAULT : 0;
}

static long set_flags(struct file *file, const u32 __user *from)
{
	u32 flags;

	if (get_user(flags, from))
		return -EFAULT;
	if (flags & ~KNOWN_FLAGS)
		return -EINVAL;
	fr_file_set_stream(file, fr_file_stream(file)->kind,
			   flags & FASTRAND_FILE_PREDICTION_RESISTANCE);
	return 0;
}

static long generate(struct file *file, const void __user *from, size_t size)
{
	struct fr_stream stream = *fr_file_stream(file);
	u8 additional[FASTRAND_DEVICE_MAX_ADDITIONAL];
	struct fastrand_device_request request;
	struct iov_iter to;
	size_t len;
	long result;

	if (!(file->f_mode & FMODE_READ))
		return -EBADF;
	if (size < offsetofend(struct fastrand_device_request, reserved))
		return -EINVAL;
	result = copy_struct_from_user(&request, sizeof(request), from, size);
	if (result)
		return result;
	if ((request.flags & ~KNOWN_FLAGS) || request.reserved)
		return -EINVAL;
	if (request.additional_len > sizeof(additional))
		return -EMSGSIZE;
	len = fr_min(request.out_len, MAX_RW_COUNT);
	if (!access_ok(u64_to_user_ptr(request.out), len))
		return -EFAULT;

	stream.prediction_resistance |= !!(request.flags & FASTRAND_FILE_PREDICTION_RESISTANCE);
	stream.additional = (struct fr_span){ additional, request.additional_len };
	iov_iter_ubuf(&to, ITER_DEST, u64_to_user_ptr(request.out), len);
	if (copy_from_user(additional, u64_to_user_ptr(request.additional), request.additional_len))
		result = -EFAULT;
	else
		result = fr_stream_fill(&stream, &to, file->f_flags & O_NONBLOCK);
	memzero_explicit(additional, sizeof(additional));
	return result;
}

long fr_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	const struct fr_stream *stream = fr_file_stream(file);
	void __user *user = (void __user *)argument;

	switch (command) {
	case FASTRAND_IOC_GET_FLAGS:
		return put_user(
			stream->prediction_resistance ? FASTRAND_FILE_PREDICTION_RESISTANCE : 0,
			(u32 __user *)user);
	case FASTRAND_IOC_SET_FLAGS:
		return set_flags(file, user);
	case RNDGETENTCNT:
		return put_user(rng_is_initialized() ? FR_FULL_ENTROPY_BITS : 0,
				(int __user *)user);
	case FASTRAND_IOC_CLONED:
	case FASTRAND_IOC_RESEED:
	case FASTRAND_IOC_SELFTEST:
	case RNDADDENTROPY:
	case RNDADDTOENTCNT:
	case RNDCLEARPOOL:
	case RNDRESEEDCRNG:
	case RNDZAPENTCNT:
		return -EPERM;
	}

	switch (WITHOUT_SIZE(command)) {
	case WITHOUT_SIZE(FASTRAND_IOC_GET_INFO):
		return get_info(stream, user, _IOC_SIZE(command));
	case WITHOUT_SIZE(FASTRAND_IOC_GENERATE):
		return generate(file, user, _IOC_SIZE(command));
	}
	return -ENOTTY;
}
