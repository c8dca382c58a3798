/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The headers here are compiled once for each vector width. To do that in one translation unit,
 * bindings/amalgamation.c includes this before each source, with a new prefix in FR_UNIT.
 */

/* The guards, so that each header is read again. scrub.h picks its registers by the width. */
#undef FR_ARM64_OPS_H
#undef FR_SCRUB_H
#undef FR_VECTOR_AES_H
#undef FR_VECTOR_AES_KEY_H
#undef FR_VECTOR_BLAKE3_H
#undef FR_VECTOR_BLOCKS_H
#undef FR_VECTOR_CHACHA20_H
#undef FR_VECTOR_H
#undef FR_X86_OPS_H

/* Macros whose definition depends on the width. */
#undef AES_NARROW
#undef APPLY
#undef APPLY_IN_PLACE
#undef ARX_PAIRS
#undef FR_CLEAR_VECTOR_REGISTERS
#undef REG
#undef VECTOR_BYTES
#undef VECTOR_STEPS
#undef VECTOR_TARGET

/* Every type and function. One that is missing here is a redefinition, and fails to compile. */
#define FR_PASTE(prefix, name) prefix##name
#define FR_JOIN(prefix, name) FR_PASTE(prefix, name)
#define aes_keystream FR_JOIN(FR_UNIT, aes_keystream)
#define aes_last_round FR_JOIN(FR_UNIT, aes_last_round)
#define aes_round FR_JOIN(FR_UNIT, aes_round)
#define aes_substitute FR_JOIN(FR_UNIT, aes_substitute)
#define blake3_finish FR_JOIN(FR_UNIT, blake3_finish)
#define blake3_keystream FR_JOIN(FR_UNIT, blake3_keystream)
#define blake3_rounds FR_JOIN(FR_UNIT, blake3_rounds)
#define blake3_start FR_JOIN(FR_UNIT, blake3_start)
#define blake3_write FR_JOIN(FR_UNIT, blake3_write)
#define block_numbers FR_JOIN(FR_UNIT, block_numbers)
#define chacha20_batch FR_JOIN(FR_UNIT, chacha20_batch)
#define chacha20_finish FR_JOIN(FR_UNIT, chacha20_finish)
#define chacha20_input FR_JOIN(FR_UNIT, chacha20_input)
#define chacha20_keystream FR_JOIN(FR_UNIT, chacha20_keystream)
#define chacha20_start FR_JOIN(FR_UNIT, chacha20_start)
#define chacha20_write FR_JOIN(FR_UNIT, chacha20_write)
#define counter_block FR_JOIN(FR_UNIT, counter_block)
#define encrypt FR_JOIN(FR_UNIT, encrypt)
#define even_quads FR_JOIN(FR_UNIT, even_quads)
#define expand_128 FR_JOIN(FR_UNIT, expand_128)
#define expand_192 FR_JOIN(FR_UNIT, expand_192)
#define expand_256 FR_JOIN(FR_UNIT, expand_256)
#define fr_wipe_frames FR_JOIN(FR_UNIT, fr_wipe_frames)
#define join_in_every_quad FR_JOIN(FR_UNIT, join_in_every_quad)
#define lane_numbers FR_JOIN(FR_UNIT, lane_numbers)
#define load FR_JOIN(FR_UNIT, load)
#define load_key FR_JOIN(FR_UNIT, load_key)
#define load_to_every_quad FR_JOIN(FR_UNIT, load_to_every_quad)
#define next_round_key FR_JOIN(FR_UNIT, next_round_key)
#define odd_quads FR_JOIN(FR_UNIT, odd_quads)
#define pick_bytes FR_JOIN(FR_UNIT, pick_bytes)
#define rotate_left FR_JOIN(FR_UNIT, rotate_left)
#define round_key FR_JOIN(FR_UNIT, round_key)
#define run_batches FR_JOIN(FR_UNIT, run_batches)
#define select_blocks FR_JOIN(FR_UNIT, select_blocks)
#define signed_vec FR_JOIN(FR_UNIT, signed_vec)
#define splat FR_JOIN(FR_UNIT, splat)
#define store FR_JOIN(FR_UNIT, store)
#define store_blocks FR_JOIN(FR_UNIT, store_blocks)
#define store_group FR_JOIN(FR_UNIT, store_group)
#define store_tail FR_JOIN(FR_UNIT, store_tail)
#define store_within FR_JOIN(FR_UNIT, store_within)
#define sub_word FR_JOIN(FR_UNIT, sub_word)
#define transpose_words FR_JOIN(FR_UNIT, transpose_words)
#define unaligned_vec FR_JOIN(FR_UNIT, unaligned_vec)
#define unzip_quads FR_JOIN(FR_UNIT, unzip_quads)
#define vec FR_JOIN(FR_UNIT, vec)
#define write_batches FR_JOIN(FR_UNIT, write_batches)
#define write_batches_256 FR_JOIN(FR_UNIT, write_batches_256)
#define write_blocks FR_JOIN(FR_UNIT, write_blocks)
#define write_update_blocks FR_JOIN(FR_UNIT, write_update_blocks)
#define zip_high FR_JOIN(FR_UNIT, zip_high)
#define zip_low FR_JOIN(FR_UNIT, zip_low)
