// SPDX-License-Identifier: GPL-2.0
#include <linux/of.h>
#include <linux/of_address.h>
#include <linux/slab.h>

#include "firmware.h"

static bool __init find_in_device_tree(const char *compatible, struct resource *memory)
{
	struct device_node *node = of_find_compatible_node(NULL, NULL, compatible);
	bool found =
		node && of_device_is_available(node) && !of_address_to_resource(node, 0, memory);

	of_node_put(node);
	return found;
}

static acpi_status __init keep_first_device(acpi_handle device, u32 depth, void *unused,
					    void **first)
{
	*first = device;
	return AE_CTRL_TERMINATE;
}

/* Not acpi_dev_get_first_match_dev(), which on older kernels cuts an ID to eight characters. */
static acpi_handle __init find_acpi_device(const char *id)
{
	acpi_handle device = NULL;

	if (!acpi_disabled)
		acpi_get_devices(id, keep_first_device, NULL, &device);
	return device;
}

acpi_handle __init fr_firmware_vmgenid_handle(void)
{
	return find_acpi_device("VM_GEN_COUNTER") ?: find_acpi_device("VMGENCTR");
}

/* The method ADDR returns the address as two integers of 32 bits, the low one first. */
static u64 __init read_vmgenid_address(acpi_handle device)
{
	struct acpi_buffer result = { ACPI_ALLOCATE_BUFFER };
	const union acpi_object *package, *halves;
	u64 address = 0;

	if (ACPI_FAILURE(
		    acpi_evaluate_object_typed(device, "ADDR", NULL, &result, ACPI_TYPE_PACKAGE)))
		return 0;
	package = result.pointer;
	halves = package->package.elements;
	if (package->package.count == 2 && halves[0].type == ACPI_TYPE_INTEGER &&
	    halves[1].type == ACPI_TYPE_INTEGER)
		address = halves[0].integer.value | halves[1].integer.value << 32;
	kfree(result.pointer);
	return address;
}

bool __init fr_firmware_find_vmgenid(struct resource *memory)
{
	acpi_handle device = fr_firmware_vmgenid_handle();

	if (!device)
		return find_in_device_tree("microsoft,vmgenid", memory);
	*memory =
		(struct resource){ .start = read_vmgenid_address(device), .flags = IORESOURCE_MEM };
	memory->end = memory->start + FR_VMGENID_SIZE - 1;
	return memory->start;
}

static acpi_status __init keep_first_memory(struct acpi_resource *entry, void *memory)
{
#ifdef CONFIG_ACPI
	struct resource_win window = {};

	if ((acpi_dev_resource_memory(entry, &window.res) ||
	     acpi_dev_resource_address_space(entry, &window)) &&
	    resource_type(&window.res) == IORESOURCE_MEM) {
		*(struct resource *)memory = window.res;
		return AE_CTRL_TERMINATE;
	}
#endif
	return AE_OK;
}

bool __init fr_firmware_find_vmclock(struct resource *memory)
{
	acpi_handle device = find_acpi_device("AMZNC10C") ?: find_acpi_device("VMCLOCK");

	if (!device)
		return find_in_device_tree("amazon,vmclock", memory);
	memory->start = 0;
	acpi_walk_resources(device, METHOD_NAME__CRS, keep_first_memory, memory);
	return memory->start;
}
