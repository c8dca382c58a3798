// SPDX-License-Identifier: MIT

// Package library is where the bytes come from. On Linux that is libfastrand with cgo, and a
// CTR_DRBG in Go without. The tag fastrand_system builds it as for any other system, with neither.
package library

import (
	"sync/atomic"
	"time"
	"unsafe"
)

// Options mirrors struct fastrand_options.
type Options struct {
	Algorithm, Implementation   string
	Personalization, Seed       []byte
	BufferSize                  int
	ReseedInterval              time.Duration
	ReseedBytes, ReseedRequests uint64

	PredictionResistance, NoDevice, Sandboxed bool
}

// Head mirrors struct fastrand_reserve. The bytes and the witnesses are not in Go's heap.
type Head struct {
	next, end unsafe.Pointer
	words     [2]*uint64
	tick      *[2]uint64
}

// Take moves the next bytes to out, which is not empty. After false, out holds nothing of use.
func (h *Head) Take(out []byte) bool {
	if uintptr(len(out)) > uintptr(h.end)-uintptr(h.next) {
		return false
	}
	taken := unsafe.Slice((*byte)(h.next), len(out))
	// Words and UUIDs are moved without a call.
	switch len(out) {
	case 8:
		*(*[8]byte)(out), *(*[8]byte)(taken) = [8]byte(taken), [8]byte{}
	case 16:
		*(*[16]byte)(out), *(*[16]byte)(taken) = [16]byte(taken), [16]byte{}
	default:
		copy(out, taken)
		clear(taken)
	}
	h.next = unsafe.Add(h.next, len(out))
	// After the copy, so that a clone at any earlier moment voids the bytes.
	noted := (*[2]uint64)(h.end)
	return h.epoch() == atomic.LoadUint64(&noted[0]) && h.tickValue() == noted[1]
}

func (h *Head) epoch() uint64 {
	return atomic.LoadUint64(h.words[0]) + atomic.LoadUint64(h.words[1])
}

// The tick may be unreadable unless the epoch is as it was.
func (h *Head) tickValue() uint64 {
	return atomic.LoadUint64(&h.tick[0])<<32 | atomic.LoadUint64(&h.tick[1])
}
