// SPDX-License-Identifier: MIT

//go:build linux && !android && !cgo && (amd64 || arm64) && !purego && !fastrand_system

package library

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"fastrand.example/fastrand/bindings/go/internal/drbg"
)

// Kind names this build's generator, or is "" on a CPU with no AES instructions.
func Kind() string {
	if hasAES() {
		return "ctr-drbg"
	}
	return ""
}

const (
	// MostFromReserve is where a seed of the read's own begins to cost less than copying and wiping.
	MostFromReserve = 4096

	defaultBufferSize = 16384 - notedSize
	nonceSize         = 16
)

// An Instance keeps no key: each request has a seed of its own from crypto/rand. So every reseed
// limit is met, and a fork or a snapshot can copy nothing but a reserve.
type Instance struct {
	keySize, bufferSize, requestSize int
	personalization                  []byte
}

var keySizes = map[string]int{"": 32, "auto": 32, "fastest": 32, "aes256": 32, "aes192": 24, "aes128": 16}

// New refuses the options that need the C library.
func New(o *Options) (Instance, error) {
	keySize := keySizes[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(o.Algorithm))]
	switch {
	case o.Seed != nil || o.Implementation != "":
		return Instance{}, fmt.Errorf("fastrand: a seed or an implementation needs cgo: %w", errors.ErrUnsupported)
	case keySize == 0:
		return Instance{}, fmt.Errorf("fastrand: algorithm: without cgo there is only AES, not %q: %w", o.Algorithm, errors.ErrUnsupported)
	case o.BufferSize != 0 && (o.BufferSize < 64 || o.BufferSize > drbg.MaxRequest):
		return Instance{}, fmt.Errorf("fastrand: buffer_size: %d is not from 64 to 65536: %w", o.BufferSize, syscall.EINVAL)
	case o.ReseedInterval < 0 || len(o.Personalization) > 1<<30:
		return Instance{}, fmt.Errorf("fastrand: an option is negative or too long: %w", syscall.EINVAL)
	}
	return Instance{keySize, o.BufferSize, int(min(o.ReseedBytes, drbg.MaxRequest)), slices.Clone(o.Personalization)}, nil
}

func (i Instance) Free() { clear(i.personalization) }

func (Instance) Skip(uint64) error { return errors.ErrUnsupported }

func (i Instance) Fill(out []byte) error {
	var seed [32 + nonceSize]byte
	defer clear(seed[:])
	for len(out) > 0 {
		if err := SystemFill(seed[:]); err != nil {
			return err
		}
		request := out[:min(len(out), cmp.Or(i.requestSize, drbg.MaxRequest))]
		generator := drbg.New(cmp.Or(i.keySize, 32), seed[:32], seed[32:], i.personalization)
		generator.Generate(request, nil)
		generator.Wipe()
		out = out[len(request):]
	}
	return nil
}
