// SPDX-License-Identifier: MIT

package fastrand

// How each of these uses a seeded stream is a stored format: see libfastrand(3).

import (
	"encoding/binary"

	"fastrand.example/fastrand/bindings/go/internal/library"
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
	var out [1]uint64
	must(g.FillBelow(out[:], bound))
	return out[0]
}

// Shuffle puts n elements in one of their orders, as "fastrand shuffle" does.
func (g *Generator) Shuffle(n int, swap func(i, j int)) {
	for last := n - 1; last > 0; last-- {
		swap(last, int(g.Below(uint64(last)+1)))
	}
}

// FillBelow fills out as so many calls of [Generator.Below] would.
func (g *Generator) FillBelow(out []uint64, bound uint64) error {
	return g.use(func(instance library.Instance) error { return instance.FillBelow(out, bound) })
}

// FillFloat64 fills out with multiples of 2⁻⁵³ in [0, 1), as "fastrand float" does.
func (g *Generator) FillFloat64(out []float64) error {
	return g.use(func(instance library.Instance) error { return instance.FillFloat64(out) })
}

// FillUUID4 fills out with the bytes of version 4 UUIDs, as "fastrand uuid" does.
func (g *Generator) FillUUID4(out [][16]byte) error {
	return g.use(func(instance library.Instance) error { return instance.FillUUID4(out) })
}
