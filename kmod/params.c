// SPDX-License-Identifier: GPL-2.0
/* The module's parameters. A bad value is refused with a log line that says what is accepted. */
#include <linux/cache.h>
#include <linux/kernel.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>
#include <linux/sysfs.h>

#include "core/policy.h"
#include "params.h"

struct fr_params fr_params __read_mostly = {
	.reseed_interval = FR_DEFAULT_RESEED_SECONDS,
	.reseed_bytes = FR_DEFAULT_RESEED_BYTES,
	.reseed_requests = FR_DEFAULT_RESEED_REQUESTS,
	.buffer_size = SZ_4K,
	.reseed_kernel = true,
};

struct number {
	u64 *value;
	u64 min, max, step;
};

static int set_number(const char *text, const struct kernel_param *param)
{
	const struct number *number = param->arg;
	u64 value;

	if (kstrtou64(text, 10, &value) || value < number->min || value > number->max) {
		pr_err("%s must be a whole number from %llu to %llu\n", param->name, number->min,
		       number->max);
		return -EINVAL;
	}
	if (value % number->step) {
		pr_err("%s must be a multiple of %llu\n", param->name, number->step);
		return -EINVAL;
	}
	WRITE_ONCE(*number->value, value);
	return 0;
}

static int get_number(char *text, const struct kernel_param *param)
{
	const struct number *number = param->arg;

	return sysfs_emit(text, "%llu\n", *number->value);
}

static const struct kernel_param_ops number_ops = { .set = set_number, .get = get_number };

#define NUMBER_PARAM(name, min, max, step, mode, help)                            \
	static struct number name##_number = { &fr_params.name, min, max, step }; \
	module_param_cb(name, &number_ops, &name##_number, mode);                 \
	MODULE_PARM_DESC(name, help)

NUMBER_PARAM(reseed_interval, 1, 86400, 1, 0644, "Seconds a seed may be used for (60)");
NUMBER_PARAM(reseed_bytes, FR_MAX_REQUEST, 1ULL << 62, 1, 0644, "Bytes a seed may give (1 GiB)");
NUMBER_PARAM(reseed_requests, 1, FR_MAX_REQUESTS_PER_SEED, 1, 0644,
	     "Generator requests a seed may serve (2^20)");
/* The limit keeps three buffers and the scratch area within 64 KiB a CPU. */
NUMBER_PARAM(buffer_size, 0, SZ_8K, 64, 0444, "Bytes kept ready for small reads, or 0 (4096)");

static int set_algorithm(const char *text, const struct kernel_param *param)
{
	fr_params.algorithm = fr_algorithm_find(text);
	fr_params.rule = fr_rule_find(text);
	if (fr_params.algorithm || fr_params.rule != FR_NO_RULE)
		return 0;
	pr_err("algorithm must be " FR_ALGORITHM_NAMES "\n");
	return -EINVAL;
}

static int get_algorithm(char *text, const struct kernel_param *param)
{
	return sysfs_emit(text, "%s\n",
			  fr_params.algorithm ? fr_params.algorithm->name :
						fr_rule_names[fr_params.rule]);
}

module_param_call(algorithm, set_algorithm, get_algorithm, NULL, 0444);
MODULE_PARM_DESC(algorithm, "For /dev/fastrand: " FR_ALGORITHM_NAMES);

static int set_backend(const char *text, const struct kernel_param *param)
{
	fr_params.builtin_backend = !strcasecmp(text, "builtin");
	if (fr_params.builtin_backend || !strcasecmp(text, "kernel"))
		return 0;
	pr_err("backend must be kernel or builtin\n");
	return -EINVAL;
}

static int get_backend(char *text, const struct kernel_param *param)
{
	return sysfs_emit(text, "%s\n", fr_params.builtin_backend ? "builtin" : "kernel");
}

module_param_call(backend, set_backend, get_backend, NULL, 0444);
MODULE_PARM_DESC(backend, "Whose AES and ChaCha20 to run: kernel (the default) or builtin");

module_param_named(prediction_resistance, fr_params.prediction_resistance, bool, 0644);
MODULE_PARM_DESC(prediction_resistance, "Reseed before every request, and buffer nothing");

module_param_named(reseed_kernel, fr_params.reseed_kernel, bool, 0644);
MODULE_PARM_DESC(reseed_kernel, "Reseed the kernel's own generator after a restore (1)");

module_param_string(personalization, fr_params.personalization, sizeof(fr_params.personalization),
		    0400);
MODULE_PARM_DESC(personalization, "Up to 128 bytes mixed into every generator's first seed");
