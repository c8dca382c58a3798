// SPDX-License-Identifier: MIT

package fastrand

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"fastrand.example/fastrand/bindings/go/internal/library"
)

// Options are those of INSTANCES in libfastrand(3), where a zero value means the default:
//
//	Algorithm, Implementation                       string
//	Personalization                                 []byte
//	Seed                                            []byte // not nil: the output repeats
//	BufferSize                                      int
//	ReseedInterval                                  time.Duration
//	ReseedBytes, ReseedRequests                     uint64
//	PredictionResistance, NoDevice, Sandboxed       bool
//
// Without cgo, any but NoDevice gives [errors.ErrUnsupported].
type Options = library.Options

// ErrClosed is the failure of a [Generator] that was closed.
var ErrClosed = errors.New("fastrand: the generator is closed")

// A Generator is an [io.ReadCloser] and a math/rand/v2 source. Goroutines may share it. With a seed
// it gives what the fastrand command gives, and whoever guesses the seed knows all the output.
//
// The methods that return no error panic on a failure.
type Generator struct {
	instance library.Instance
	isSeeded bool
	// Whether small reads may come from reserves.
	keepsBytes bool
	reserves   sync.Pool
	// Held around each use of the instance: alone by Close and by a seeded stream, else shared.
	lock     sync.RWMutex
	isClosed atomic.Bool
	cleanup  runtime.Cleanup
}

// NewReader makes a generator with a state of its own. The error names a bad option.
func NewReader(options Options) (*Generator, error) {
	instance, err := library.New(&options)
	if err != nil {
		return nil, err
	}
	g := &Generator{instance: instance, isSeeded: options.Seed != nil}
	g.keepsBytes = !g.isSeeded && !options.PredictionResistance && options.BufferSize == 0
	g.cleanup = runtime.AddCleanup(g, library.Instance.Free, instance)
	return g, nil
}

// Close wipes the generator's key at once, and not when it is collected. Closing [Reader] does
// nothing.
func (g *Generator) Close() error {
	g.lock.Lock()
	defer g.lock.Unlock()
	if g != shared && !g.isClosed.Swap(true) {
		g.cleanup.Stop()
		g.instance.Free()
	}
	return nil
}

// use runs one call of the library. The library refuses a second call on a seeded instance.
func (g *Generator) use(call func(library.Instance) error) error {
	switch {
	case g == shared:
	case g.isSeeded:
		g.lock.Lock()
		defer g.lock.Unlock()
	default:
		g.lock.RLock()
		defer g.lock.RUnlock()
	}
	if g.isClosed.Load() {
		return ErrClosed
	}
	return call(g.instance)
}

func (g *Generator) fill(out []byte) error {
	if len(out) <= maxFromReserve && g.keepsBytes && !g.isClosed.Load() && g.takeReserved(out) {
		return nil
	}
	err := g.use(func(instance library.Instance) error { return instance.Fill(out) })
	if err != nil {
		clear(out)
	}
	return err
}

// Read fills all of b, or else leaves zeros and returns why.
func (g *Generator) Read(b []byte) (n int, err error) {
	if err := g.fill(b); err != nil {
		return 0, err
	}
	return len(b), nil
}

// Skip moves a seeded stream n bytes on, far faster than reading them.
func (g *Generator) Skip(n uint64) error {
	if !g.isSeeded {
		return errors.New("fastrand: only a seeded generator can skip")
	}
	return g.use(func(instance library.Instance) error { return instance.Skip(n) })
}
