// SPDX-License-Identifier: MIT

//go:build linux && !android && !cgo && (amd64 || arm64) && !purego && !fastrand_system

package library

import (
	"cmp"
	"syscall"
	"unsafe"
)

const (
	// The epoch and the tick, which follow the bytes.
	notedSize = 16
	// A refill costs about as much as so many small reads of crypto/rand.
	loneReadsATick = 16

	madvDontDump   = 16
	madvWipeOnFork = 18
)

// A Reserve has a mapping of its own, which a core dump omits and a child of a fork finds all zeros.
// One goroutine uses it at a time.
type Reserve struct {
	*Head
	source    Instance
	mapping   []byte
	bytes     []byte
	loneTick  uint64
	loneReads int
}

// NewReserve returns nil where no bytes may be kept.
func (i Instance) NewReserve() *Reserve {
	size := cmp.Or(i.bufferSize, defaultBufferSize) &^ 7
	mapping, err := syscall.Mmap(-1, 0, size+notedSize, syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return nil
	}
	// It is only advice.
	_ = syscall.Madvise(mapping, madvDontDump)
	return &Reserve{Head: new(Head), source: i, mapping: mapping, bytes: mapping[:size]}
}

// Fill serves a read that Take has refused.
func (r *Reserve) Fill(out []byte) error {
	clear(unsafe.Slice((*byte)(r.next), uintptr(r.end)-uintptr(r.next)))
	r.next = r.end
	if len(out) <= len(r.bytes)/2 && r.isBusy(len(out)) && r.refill() && r.Take(out) {
		return nil
	}
	if len(r.source.personalization) > 0 || len(out) > 1024 {
		return r.source.Fill(out)
	}
	return SystemFill(out)
}

// A caller that reads seldom would otherwise pay for a refill at every read.
func (r *Reserve) isBusy(size int) bool {
	tick := coarseTime()
	if tick != r.loneTick {
		r.loneTick, r.loneReads = tick, 0
	}
	r.loneReads += 1 + size/64
	return r.loneReads > loneReadsATick
}

func (r *Reserve) refill() bool {
	// The advice is given each time, since CRIU drops it. An emulator may accept any, and follow none.
	if !r.watchTick() || syscall.Madvise(r.mapping, madvWipeOnFork) != nil || takesAnyAdvice() {
		return false
	}
	noted := (*[2]uint64)(unsafe.Pointer(&r.mapping[len(r.bytes)]))
	*noted = [2]uint64{r.epoch(), r.tickValue()}
	if r.source.Fill(r.bytes) != nil {
		clear(r.mapping)
		return false
	}
	r.next, r.end = unsafe.Pointer(&r.bytes[0]), unsafe.Pointer(noted)
	return true
}

// Free wipes it.
func (r *Reserve) Free() {
	*r.Head = Head{}
	clear(r.mapping)
	_ = syscall.Munmap(r.mapping)
}
