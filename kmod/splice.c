// SPDX-License-Identifier: GPL-2.0
/*
 * splice and sendfile: new pages are filled as any read's are, and then put into the pipe. Before
 * Linux 6.5 the kernel's helper allocates them during the copy, which cannot sleep here.
 */
#include <linux/bvec.h>
#include <linux/pipe_fs_i.h>
#include <linux/slab.h>
#include <linux/splice.h>

#include "compat.h"
#include "read.h"
#include "splice.h"

/* Returns how many pages there are, which is fewer than @count if memory ran out. */
static size_t allocate_pages(struct bio_vec *pages, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		pages[i] = (struct bio_vec){ .bv_page = alloc_page(GFP_USER), .bv_len = PAGE_SIZE };
		if (!pages[i].bv_page)
			return i;
	}
	return count;
}

/* The pipe takes the pages that hold the first @len bytes, and the others are freed. */
static void give_pages(struct pipe_inode_info *pipe, const struct bio_vec *pages, size_t count,
		       size_t len)
{
	for (size_t i = 0; i < count; i++) {
		/* The kernel's own operations, since the pipe may outlive this module. */
		struct pipe_buffer buffer = { .page = pages[i].bv_page,
					      .len = fr_min(len, PAGE_SIZE),
					      .ops = &nosteal_pipe_buf_ops };

		len -= buffer.len;
		/* It cannot be refused: the caller holds the pipe, and found a reader and room. */
		if (buffer.len)
			add_to_pipe(pipe, &buffer);
		else
			put_page(buffer.page);
	}
}

ssize_t fr_splice_read(struct file *file, loff_t *position, struct pipe_inode_info *pipe,
		       size_t len, unsigned int flags)
{
	size_t free_slots = pipe->max_usage - pipe_occupancy(pipe->head, pipe->tail);
	size_t count = fr_min(DIV_ROUND_UP(len, PAGE_SIZE), free_slots);
	ssize_t filled = -ENOMEM;
	struct bio_vec *pages;
	struct iov_iter to;

	if (!count)
		return len ? -EAGAIN : 0;
	pages = kvmalloc_array(count, sizeof(*pages), GFP_KERNEL);
	if (!pages)
		return -ENOMEM;
	count = allocate_pages(pages, count);
	if (count) {
		iov_iter_bvec(&to, ITER_DEST, pages, count, fr_min(len, count * PAGE_SIZE));
		filled = fr_stream_fill(fr_file_stream(file), &to, file->f_flags & O_NONBLOCK);
		give_pages(pipe, pages, count, filled > 0 ? filled : 0);
	}
	kvfree(pages);
	return filled;
}
