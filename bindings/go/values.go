// SPDX-License-Identifier: MIT

package fastrand

// How each of these uses a seeded stream is a stored format: see libfastrand(3).

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

const (
	textLength   = 26
	textAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

func spell(drawn *[textLength]byte) string {
	defer clear(drawn[:])
	for i, b := range drawn {
		drawn[i] = textAlphabet[b>>3]
	}
	return string(drawn[:])
}

// Text is as the function [Text], and with a seed as "fastrand token".
func (g *Generator) Text() string {
	var drawn [textLength]byte
	must(g.fill(drawn[:]))
	return spell(&drawn)
}

// Uint64 returns the next eight bytes as a little-endian word.
func (g *Generator) Uint64() uint64 {
	var drawn [8]byte
	must(g.fill(drawn[:]))
	return binary.LittleEndian.Uint64(drawn[:])
}

// Below returns an unbiased number from 0 to bound-1, as "fastrand int" does. A bound of 0 gives 0.
func (g *Generator) Below(bound uint64) uint64 {
	for {
		if picked, ok := pick(g.Uint64(), bound); ok {
			return picked
		}
	}
}

// Lemire's method. Fewer words are rejected than the bound, so the division is rare.
func pick(word, bound uint64) (picked uint64, ok bool) {
	picked, rest := bits.Mul64(word, bound)
	return picked, rest >= bound || rest >= -bound%bound
}

// Shuffle puts n elements in one of their orders, as "fastrand shuffle" does.
func (g *Generator) Shuffle(n int, swap func(i, j int)) {
	for last := n - 1; last > 0; last-- {
		swap(last, int(g.Below(uint64(last)+1)))
	}
}

// An array is drawn in pieces that are converted while they are in the cache.
const wordsAPiece = 8192

func bytesOf[T uint64 | float64 | [16]byte](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}

// FillBelow fills out as so many calls of [Generator.Below] would.
func (g *Generator) FillBelow(out []uint64, bound uint64) error {
	for kept := 0; kept < len(out); {
		drawn := bytesOf(out[kept:min(len(out), kept+wordsAPiece)])
		if err := g.fill(drawn); err != nil {
			clear(out)
			return err
		}
		for ; len(drawn) >= 8; drawn = drawn[8:] {
			if picked, ok := pick(binary.LittleEndian.Uint64(drawn), bound); ok {
				out[kept] = picked
				kept++
			}
		}
	}
	return nil
}

// FillFloat64 fills out with multiples of 2⁻⁵³ in [0, 1), as "fastrand float" does.
func (g *Generator) FillFloat64(out []float64) error {
	for piece := range slices.Chunk(out, wordsAPiece) {
		if err := g.fill(bytesOf(piece)); err != nil {
			clear(out)
			return err
		}
		for i := range piece {
			piece[i] = float64(int64(binary.LittleEndian.Uint64(bytesOf(piece[i:i+1]))>>11)) * 0x1p-53
		}
	}
	return nil
}

// FillUUID4 fills out with the bytes of version 4 UUIDs, as "fastrand uuid" does.
func (g *Generator) FillUUID4(out [][16]byte) error {
	if err := g.fill(bytesOf(out)); err != nil {
		return err
	}
	for i := range out {
		out[i][6], out[i][8] = out[i][6]&0x0f|0x40, out[i][8]&0x3f|0x80
	}
	return nil
}
