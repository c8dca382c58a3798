// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * BLAKE3's tree. The message's length is known at the start, so the tree is walked by recursion:
 * a short message needs no stack of chaining values, which matters on a kernel stack.
 */
#include "blake3.h"
#include "blake3_impl.h"

/* Covers the frames of a chunk's compressions. */
#define CHUNK_STACK_DEPTH FR_STACK_DEPTH(512)

struct walk {
	u32 key[8];
	u32 mode;
	/* What is left of the message. */
	struct fr_span unread;
	const struct fr_span *next_span;
	u64 next_chunk;
	/* The top of the latest subtree, not yet compressed since it may be the root. */
	struct fr_blake3_node node;
};

static void copy_cv(u32 *to, const u32 *from)
{
	for (size_t i = 0; i < 8; i++)
		to[i] = fr_opaque_word(from[i]);
}

static void start_node(struct walk *walk, u64 counter, u32 flags)
{
	copy_cv(walk->node.cv, walk->key);
	walk->node.counter = counter;
	walk->node.block_len = FR_ARX_BLOCK;
	walk->node.flags = walk->mode | flags;
}

/* The message must not be at its end. */
static const u8 *peek(struct walk *walk)
{
	while (!walk->unread.len)
		walk->unread = *walk->next_span++;
	return walk->unread.data;
}

static void skip(struct walk *walk, size_t len)
{
	walk->unread.data += len;
	walk->unread.len -= len;
}

static void read_block(struct walk *walk, size_t len)
{
	u32 *block = walk->node.block;

	memset(block, 0, FR_ARX_BLOCK);
	walk->node.block_len = (u32)len;
	for (size_t i = 0, step; i < len; i += step) {
		const u8 *in = peek(walk);

		step = i % 4 == 0 && walk->unread.len >= 4 ? 4 : 1;
		block[i / 4] |= step == 4 ? fr_load_le32(in) : (u32)*in << i % 4 * 8;
		skip(walk, step);
	}
}

static void walk_chunk(struct walk *walk, size_t len)
{
	start_node(walk, walk->next_chunk++, FR_BLAKE3_CHUNK_START);
	for (; len > FR_ARX_BLOCK; len -= FR_ARX_BLOCK) {
		read_block(walk, FR_ARX_BLOCK);
		fr_blake3_compress(&walk->node, walk->node.cv);
		walk->node.flags = walk->mode;
	}
	read_block(walk, len);
	walk->node.flags |= FR_BLAKE3_CHUNK_END;
}

static void walk_subtree(struct walk *walk, u64 len)
{
	u64 left_len = FR_BLAKE3_CHUNK;
	u32 left[8];

	if (len <= FR_BLAKE3_CHUNK) {
		walk_chunk(walk, (size_t)len);
		return;
	}
	while (left_len < len - left_len)
		left_len *= 2;
	walk_subtree(walk, left_len);
	fr_blake3_compress(&walk->node, left);
	walk_subtree(walk, len - left_len);
	fr_blake3_compress(&walk->node, walk->node.block + 8);
	copy_cv(walk->node.block, left);
	start_node(walk, 0, FR_BLAKE3_PARENT);

	/* A tall tree reaches below what the caller wipes. */
	fr_wipe(left, sizeof(left));
	fr_wipe_stack(CHUNK_STACK_DEPTH);
}

/* Without a key, the IV takes its place. */
static void hash(const u8 *key, u32 mode, const struct fr_span *message, size_t count, u8 *out,
		 size_t out_len)
{
	struct walk walk = { .mode = mode, .next_span = message };
	u64 len = 0;

	for (size_t i = 0; i < 8; i++)
		walk.key[i] = fr_opaque_word(key ? fr_load_le32(key + 4 * i) : fr_blake3_iv[i]);
	for (size_t i = 0; i < count; i++)
		len += message[i].len;
	walk_subtree(&walk, len);
	walk.node.flags |= FR_BLAKE3_ROOT;
	fr_blake3_expand(&walk.node, out, out_len);
	fr_wipe(&walk, sizeof(walk));
}

void fr_blake3_hash(const struct fr_span *message, size_t count, u8 *out, size_t out_len)
{
	hash(NULL, 0, message, count, out, out_len);
}

void fr_blake3_keyed(const u8 key[FR_BLAKE3_KEY_SIZE], const struct fr_span *message, size_t count,
		     u8 *out, size_t out_len)
{
	hash(key, FR_BLAKE3_KEYED_HASH, message, count, out, out_len);
}

void fr_blake3_derive_key(const char *context, const struct fr_span *message, size_t count, u8 *out,
			  size_t out_len)
{
	struct fr_span text = { (const u8 *)context, strlen(context) };
	u8 key[FR_BLAKE3_KEY_SIZE];

	hash(NULL, FR_BLAKE3_DERIVE_KEY_CONTEXT, &text, 1, key, sizeof(key));
	hash(key, FR_BLAKE3_DERIVE_KEY_MATERIAL, message, count, out, out_len);
}
