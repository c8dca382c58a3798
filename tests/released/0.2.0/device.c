// SPDX-License-Identifier: MIT
/* Uses what this release added to the device, through its header. What it prints never varies. */
#include <errno.h>
#include <fastrand_ioctl.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

int main(void)
{
	int node = open(FASTRAND_DEVICE_PATH, O_RDONLY);
	int control = open(FASTRAND_CONTROL_PATH, O_RDWR);

	printf("self-test on the node %d\n", ioctl(node, FASTRAND_IOC_SELFTEST, 0) ? -errno : 0);
	printf("self-test on the control node %d\n",
	       ioctl(control, FASTRAND_IOC_SELFTEST, 0) ? -errno : 0);
	return 0;
}
