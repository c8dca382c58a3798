// SPDX-License-Identifier: MIT

package fastrand

import (
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	_ "unsafe" // for go:linkname

	"fastrand.example/fastrand/bindings/go/internal/library"
)

// A shard is a reserve and its lock, on cache lines of their own.
type shard struct {
	lock    sync.Mutex
	reserve *library.Reserve // nil until it is first used
	_       [112]byte
}

// Reserves spare small reads a call into C, which would cost as much as crypto/rand.
type reserves struct {
	shards   []shard
	isClosed atomic.Bool
}

func newReserves() *reserves {
	// A power of two, with one for each processor.
	return &reserves{shards: make([]shard, 1<<bits.Len(uint(runtime.GOMAXPROCS(0)-1)))}
}

// The runtime keeps these two for packages like this (go.dev/issue/67401). Taking a shard from a
// sync.Pool would cost as much as the rest of a read.

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

func (r *reserves) fill(instance *library.Instance, out []byte) error {
	s := &r.shards[procPin()&(len(r.shards)-1)]
	procUnpin()
	s.lock.Lock()
	var err error
	if s.reserve == nil || !s.reserve.Take(out) {
		err = r.fillSlowly(s, instance, out)
	}
	s.lock.Unlock()
	return err
}

func (r *reserves) fillSlowly(s *shard, instance *library.Instance, out []byte) error {
	if r.isClosed.Load() {
		return ErrClosed
	}
	if s.reserve == nil {
		s.reserve = instance.NewReserve()
	}
	if s.reserve == nil {
		return instance.Fill(out)
	}
	return s.reserve.Fill(out)
}

// Once this returns, no shard uses the instance.
func (r *reserves) close() {
	r.isClosed.Store(true)
	for i := range r.shards {
		s := &r.shards[i]
		s.lock.Lock()
		if s.reserve != nil {
			s.reserve.Free()
			s.reserve = nil
		}
		s.lock.Unlock()
	}
}
