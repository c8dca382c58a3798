// SPDX-License-Identifier: GPL-2.0
/*
 * A mapping holds its file open, and an open node would keep the module loaded. So each mapping is
 * handed over to a shmem file, whose one page is the generation page. From then on it runs no code
 * of this module, and the kernel frees the file and its page along with the last mapping.
 */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/pagemap.h>
#include <linux/shmem_fs.h>

#include "compat.h"
#include "page.h"

enum {
	GENERATION_PAGE,
	VMCLOCK_PAGE
};

struct fastrand_page *fr_page __ro_after_init;
/* Not __ro_after_init: kmemleak does not search there, and would report the file as lost. */
static struct file *page_file;
/* 0 if none is offered. */
static unsigned long vmclock_frame __ro_after_init;

/*
 * A program can reach the file behind its mapping, by remap_file_pages() or /proc/PID/map_files.
 * Neither may give it write access, so the file is open for reading alone, and immutable.
 */
static struct file *__init create_read_only_file(void)
{
	struct file *writable = shmem_file_setup("dev/fastrand", PAGE_SIZE, EMPTY_VMA_FLAGS);
	struct file *read_only;

	if (IS_ERR(writable))
		return writable;
	/* S_PRIVATE: security modules have judged the node, and have no rule for this file. */
	file_inode(writable)->i_flags |= S_IMMUTABLE | S_PRIVATE;
	read_only = dentry_open(&writable->f_path, O_RDONLY | O_LARGEFILE, current_cred());
	fput(writable);
	return read_only;
}

int __init fr_page_init(void)
{
	struct page *page;

	page_file = create_read_only_file();
	if (IS_ERR(page_file))
		return PTR_ERR(page_file);
	/* A look at the page must never wait for swap. The reference keeps it from being moved. */
	mapping_set_unevictable(page_file->f_mapping);
	page = shmem_read_mapping_page_gfp(page_file->f_mapping, 0, GFP_KERNEL);
	if (IS_ERR(page)) {
		fput(page_file);
		return PTR_ERR(page);
	}
	/* A clean page could be dropped after an unload, and would come back as zeros. */
	set_page_dirty_lock(page);
	fr_page = page_address(page);
	return 0;
}

void fr_page_exit(void)
{
	put_page(virt_to_page(fr_page));
	fput(page_file);
}

void __init fr_page_offer_vmclock(phys_addr_t address)
{
	vmclock_frame = PHYS_PFN(address);
}

bool fr_page_offers_vmclock(void)
{
	return vmclock_frame;
}

int fr_page_mmap(struct file *node, struct vm_area_struct *vma)
{
	bool wants_vmclock = vma->vm_pgoff == VMCLOCK_PAGE && fr_page_offers_vmclock();
	int err;

	if (vma_pages(vma) != 1 || (vma->vm_pgoff != GENERATION_PAGE && !wants_vmclock))
		return -EINVAL;
	if (vma->vm_flags & (VM_WRITE | VM_EXEC))
		return -EPERM;
	/* Without VM_MAYWRITE neither mprotect nor ptrace can write it. */
	vm_flags_clear(vma, VM_MAYWRITE | VM_MAYEXEC);
	/*
	 * A restored copy would promise to change, and never change. CRIU refuses I/O memory if that
	 * looks private, and a private mapping that is never written still follows its page. Only a
	 * file opened for writing gives VM_SHARED, which the kernel counts and which has to stay.
	 */
	vm_flags_set(vma, VM_DONTEXPAND | VM_IO);
	if (!(vma->vm_flags & VM_SHARED))
		vm_flags_clear(vma, VM_MAYSHARE);
	/* The vmclock mapping never faults: fork copies it, and madvise cannot drop it. */
	if (wants_vmclock)
		err = remap_pfn_range(vma, vma->vm_start, vmclock_frame, PAGE_SIZE,
				      pgprot_decrypted(vma->vm_page_prot));
	else
		err = vfs_mmap(page_file, vma);
	if (!err)
		vma_set_file(vma, page_file);
	return err;
}
