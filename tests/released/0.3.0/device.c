// SPDX-License-Identifier: MIT
/* Makes the request that this release added, through its header. */
#include <fastrand_ioctl.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

int main(void)
{
	int control = open(FASTRAND_CONTROL_PATH, O_WRONLY);
	__u32 flags = 0;

	printf("cloned %d\n", ioctl(control, FASTRAND_IOC_CLONED, &flags));
	return 0;
}
