/* SPDX-License-Identifier: GPL-2.0 */
/* The two pages that programs can map: the generation page, and the hypervisor's vmclock. */
#ifndef FR_PAGE_H
#define FR_PAGE_H

#include <linux/fs.h>

#include <fastrand_ioctl.h>

extern struct fastrand_page *fr_page;

/* Makes a zeroed generation page. After fr_page_exit() it lasts until its last mapping goes. */
int fr_page_init(void);
void fr_page_exit(void);

/* The whole page at @address must be fit for any user to read. */
void fr_page_offer_vmclock(phys_addr_t address);
bool fr_page_offers_vmclock(void);

int fr_page_mmap(struct file *node, struct vm_area_struct *vma);

#endif
