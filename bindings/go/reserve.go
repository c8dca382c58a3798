// SPDX-License-Identifier: MIT

package fastrand

import (
	"runtime"
	"syscall"
	"unsafe"

	"fastrand.example/fastrand/bindings/go/internal/library"
)

const (
	// Beyond this, a call into C costs less than copying and wiping.
	maxFromReserve = 512
	reserveSize    = 7168

	madvDontDump   = 16
	madvWipeOnFork = 18
)

// A mapping of its own, which a core dump omits and a child of a fork finds all zeros.
type reserveMemory struct {
	// The first so many bytes are unused output. The rest are wiped.
	unused int
	bytes  [reserveSize]byte
}

// A reserve spares small reads a call into C, which would cost as much as crypto/rand. One
// goroutine holds it at a time.
type reserve struct {
	memory    *reserveMemory // nil where a fork would not wipe it
	witnesses library.Witnesses
}

func releaseMemory(mapping []byte) {
	clear(mapping)
	syscall.Munmap(mapping)
}

func newReserve() *reserve {
	r := new(reserve)
	mapping, err := syscall.Mmap(-1, 0, int(unsafe.Sizeof(*r.memory)),
		syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return r
	}
	runtime.AddCleanup(r, releaseMemory, mapping)
	if syscall.Madvise(mapping, madvWipeOnFork) == nil && syscall.Madvise(mapping, madvDontDump) == nil {
		r.memory = (*reserveMemory)(unsafe.Pointer(unsafe.SliceData(mapping)))
	}
	return r
}

// The witnesses are asked after the copy, so a clone at any earlier moment voids the bytes.
func (r *reserve) take(out []byte) bool {
	memory := r.memory
	if len(out) > memory.unused || len(out) == 0 {
		return false
	}
	memory.unused -= len(out)
	taken := memory.bytes[memory.unused:][:len(out)]
	copy(out, taken)
	clear(taken)
	return r.witnesses.AreUnchanged()
}

func (r *reserve) refill(g *Generator) bool {
	err := g.use(func(instance library.Instance) error {
		return instance.FillWitnessed(r.memory.bytes[:], &r.witnesses)
	})
	if err != nil {
		clear(r.memory.bytes[:r.memory.unused])
		r.memory.unused = 0
		return false
	}
	r.memory.unused = reserveSize
	return true
}

// After false, out holds nothing of use.
func (g *Generator) takeReserved(out []byte) bool {
	r, ok := g.reserves.Get().(*reserve)
	if !ok {
		r = newReserve()
	}
	taken := r.memory != nil && (r.take(out) || len(out) > 0 && r.refill(g) && r.take(out))
	g.reserves.Put(r)
	return taken
}
