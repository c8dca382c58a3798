/* SPDX-License-Identifier: GPL-2.0 */
/* Where ACPI or the device tree says that the hypervisor's devices are. No driver is needed. */
#ifndef FR_FIRMWARE_H
#define FR_FIRMWARE_H

#include <linux/acpi.h>
#include <linux/ioport.h>

#define FR_VMGENID_SIZE 16

/* Each returns whether the machine has the device, and if so sets its physical memory. */
bool fr_firmware_find_vmgenid(struct resource *memory);
bool fr_firmware_find_vmclock(struct resource *memory);

/* NULL unless ACPI lists a VMGENID device. */
acpi_handle fr_firmware_vmgenid_handle(void);

#endif
