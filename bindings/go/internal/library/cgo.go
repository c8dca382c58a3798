// SPDX-License-Identifier: MIT

//go:build linux && !android && cgo && !fastrand_system

package library

/*
// cgo cannot read lib/cflags, and refuses its optional flags.
#cgo CFLAGS: -std=gnu11 -O2 -fno-plt -fno-lto
#cgo CFLAGS: -I${SRCDIR}/../../../.. -I${SRCDIR}/../../../../include

// So that a caller's buffer may stay on its stack.
#cgo noescape fastrand_rng_fill
#cgo nocallback fastrand_rng_fill
#cgo noescape fastrand_reserve_fill
#cgo nocallback fastrand_reserve_fill

// Static, so that two copies of this package link into one program.
#define FASTRAND_API static __attribute__((__unused__))
#include "bindings/amalgamation.c"
*/
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"time"
	"unsafe"

	_ "fastrand.example/fastrand"
)

// Kind names this build's generator.
func Kind() string { return "libfastrand" }

// MostFromReserve is where a call into C begins to cost less than copying and wiping.
const MostFromReserve = 512

// An Instance is a generator of the library. The zero value is that of the calling thread.
type Instance struct {
	rng *C.struct_fastrand_rng
}

func check(result C.int) error {
	if result == 0 {
		return nil
	}
	return fmt.Errorf("fastrand: %s: %w", C.GoString(C.fastrand_strerror(result)), syscall.Errno(-result))
}

// pin returns a pointer that a C structure may hold, with a NUL after the bytes. It is never nil.
func pin(pinner *runtime.Pinner, bytes []byte) unsafe.Pointer {
	terminated := append(make([]byte, 0, len(bytes)+1), bytes...)
	pinner.Pin(unsafe.SliceData(terminated))
	return unsafe.Pointer(unsafe.SliceData(terminated))
}

func pinName(pinner *runtime.Pinner, name string) *C.char {
	if name == "" {
		return nil
	}
	return (*C.char)(pin(pinner, []byte(name)))
}

func flagIf(on bool, flag C.uint64_t) C.uint64_t {
	if on {
		return flag
	}
	return 0
}

// New makes an instance, which the caller frees.
func New(o *Options) (Instance, error) {
	if strings.ContainsRune(o.Algorithm+o.Implementation, 0) || o.ReseedInterval < 0 || o.BufferSize < 0 {
		return Instance{}, fmt.Errorf("fastrand: an option is negative or holds a NUL: %w", syscall.EINVAL)
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	options := C.struct_fastrand_options{
		size:                C.sizeof_struct_fastrand_options,
		algorithm:           pinName(&pinner, o.Algorithm),
		implementation:      pinName(&pinner, o.Implementation),
		personalization:     pin(&pinner, o.Personalization),
		personalization_len: C.size_t(len(o.Personalization)),
		buffer_size:         C.size_t(o.BufferSize),
		reseed_interval_ms:  (C.uint64_t(o.ReseedInterval) + C.uint64_t(time.Millisecond-1)) / C.uint64_t(time.Millisecond),
		reseed_bytes:        C.uint64_t(o.ReseedBytes),
		reseed_requests:     C.uint64_t(o.ReseedRequests),
		flags: flagIf(o.PredictionResistance, C.FASTRAND_PREDICTION_RESISTANCE) |
			flagIf(o.NoDevice, C.FASTRAND_NO_DEVICE) | flagIf(o.Sandboxed, C.FASTRAND_SANDBOXED),
	}
	if o.Seed != nil {
		options.seed, options.seed_len = pin(&pinner, o.Seed), C.size_t(len(o.Seed))
		defer clear(unsafe.Slice((*byte)(options.seed), len(o.Seed)))
	}
	var instance Instance
	var line [C.FASTRAND_ERROR_SIZE]C.char
	if result := C.fastrand_rng_new(&instance.rng, &options, &line[0], C.FASTRAND_ERROR_SIZE); result != 0 {
		return Instance{}, fmt.Errorf("fastrand: %s: %w", C.GoString(&line[0]), syscall.Errno(-result))
	}
	return instance, nil
}

// Free wipes the instance.
func (i Instance) Free() {
	C.fastrand_rng_free(i.rng)
}

// Fill is fastrand_rng_fill, and the methods below are likewise the calls of their names.
func (i Instance) Fill(out []byte) error {
	if len(out) == 0 {
		return nil
	}
	// In this form cgo checks only the bytes, and not the whole structure that they may lie in.
	return check(C.fastrand_rng_fill(i.rng, unsafe.Pointer(&out[0]), C.size_t(len(out))))
}

func (i Instance) Skip(n uint64) error {
	return check(C.fastrand_rng_skip(i.rng, C.uint64_t(n)))
}

// A Reserve is the library's. One goroutine uses it at a time.
type Reserve struct{ *Head }

// NewReserve returns nil if there is no memory.
func (i Instance) NewReserve() *Reserve {
	var head *C.struct_fastrand_reserve
	if C.fastrand_reserve_new(&head, i.rng) != 0 {
		return nil
	}
	return &Reserve{(*Head)(unsafe.Pointer(head))}
}

// Fill serves a read that Take has refused.
func (r *Reserve) Fill(out []byte) error {
	head := (*C.struct_fastrand_reserve)(unsafe.Pointer(r.Head))
	return check(C.fastrand_reserve_fill(head, unsafe.Pointer(&out[0]), C.size_t(len(out))))
}

// Free wipes it.
func (r *Reserve) Free() {
	C.fastrand_reserve_free((*C.struct_fastrand_reserve)(unsafe.Pointer(r.Head)))
}
