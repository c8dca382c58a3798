// SPDX-License-Identifier: MIT

package fastrand

import (
	"runtime"
	"sync"
	"sync/atomic"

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
	// Each can be reached, so that Close can wipe it.
	shards []shard
	// Only so that a processor keeps to one shard.
	pool     sync.Pool
	lastUsed atomic.Uint32
	isClosed atomic.Bool
}

func newReserves() *reserves {
	return &reserves{shards: make([]shard, runtime.NumCPU())}
}

func (r *reserves) fill(instance *library.Instance, out []byte) error {
	s, ok := r.pool.Get().(*shard)
	if !ok || !s.lock.TryLock() {
		s = &r.shards[r.lastUsed.Add(1)%uint32(len(r.shards))]
		s.lock.Lock()
	}
	var err error
	if s.reserve == nil || !s.reserve.Take(out) {
		err = r.fillSlowly(s, instance, out)
	}
	s.lock.Unlock()
	r.pool.Put(s)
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
