// SPDX-License-Identifier: MIT

// Package fastrand gives fast, cryptographically secure random bytes. It stands in for
// crypto/rand:
//
//	import rand "fastrand.example/fastrand/bindings/go"
//
// Everything is safe for concurrent use, across fork, and across snapshots wherever crypto/rand
// is. [Backend] tells where the bytes come from.
package fastrand

import (
	"crypto/fips140"
	"crypto/rand"
	"io"
	"math/big"

	"fastrand.example/fastrand/bindings/go/internal/library"
)

var (
	usesSystem = fips140.Enabled() || library.Kind() == ""
	shared     = &Generator{state: unseededState(&Options{})}
)

// Backend returns "libfastrand" on Linux with cgo, and "ctr-drbg" without. It returns "crypto/rand"
// in FIPS 140 mode, on other systems, and without cgo on a CPU that has no AES instructions.
func Backend() string {
	if usesSystem {
		return "crypto/rand"
	}
	return library.Kind()
}

// Reader is the generator that needs no set-up. Its Read returns any failure as an error.
var Reader io.Reader = shared

// Read fills b from [Reader]. As in crypto/rand it never returns an error, which callers would
// ignore: if there is no entropy, it panics.
func Read(b []byte) (n int, err error) {
	if generator, ok := Reader.(*Generator); ok {
		must(generator.fill(b))
		return len(b), nil
	}
	// Through a copy, or b would escape to the heap for every caller.
	drawn := make([]byte, len(b))
	defer clear(drawn)
	_, err = io.ReadFull(Reader, drawn)
	must(err)
	return copy(b, drawn), nil
}

// Text returns a secret of 26 characters from A-Z and 2-7, which hold 130 bits.
func Text() string {
	var drawn [textLength]byte
	Read(drawn[:])
	return spell(&drawn)
}

// Int is [rand.Int]: a uniform value in [0, max), drawn from the given reader.
func Int(random io.Reader, max *big.Int) (*big.Int, error) {
	return rand.Int(random, max)
}

// Prime is [rand.Prime], which from Go 1.26 ignores the reader and draws from the kernel.
func Prime(random io.Reader, bits int) (*big.Int, error) {
	return rand.Prime(random, bits)
}

// Source is a math/rand/v2 source on the generator that needs no set-up. It has no state, so
// goroutines may share it. For one that repeats, use a seeded [Generator].
type Source struct{}

// Uint64 returns 64 random bits. It panics if there is no entropy.
func (Source) Uint64() uint64 {
	return shared.Uint64()
}

// FillBelow is [Generator.FillBelow] on the generator that needs no set-up.
func FillBelow(out []uint64, bound uint64) error { return shared.FillBelow(out, bound) }

// FillFloat64 is [Generator.FillFloat64] on the generator that needs no set-up.
func FillFloat64(out []float64) error { return shared.FillFloat64(out) }

// FillUUID4 is [Generator.FillUUID4] on the generator that needs no set-up.
func FillUUID4(out [][16]byte) error { return shared.FillUUID4(out) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}
