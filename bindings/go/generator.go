// SPDX-License-Identifier: MIT

package fastrand

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"sync"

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
// Seed, Implementation and the algorithms other than AES need cgo. Where [Backend] is crypto/rand,
// there are no options but NoDevice. What is missing gives [errors.ErrUnsupported].
type Options = library.Options

// ErrClosed is the failure of a [Generator] that was closed.
var ErrClosed = errors.New("fastrand: the generator is closed")

// A Generator is an [io.ReadCloser] and a math/rand/v2 source. Goroutines may share it. With a seed
// it gives what the fastrand command gives, and whoever guesses the seed knows all the output.
//
// The methods that return no error panic on a failure.
type Generator struct {
	*state
	cleanup runtime.Cleanup
}

// Apart from the Generator, so that it can be wiped once that is unreachable.
type state struct {
	instance   library.Instance
	isSeeded   bool
	usesSystem bool
	// nil if no bytes may be kept.
	reserves *reserves
	// Held around each call on the instance: alone by Close and by a seeded stream, else shared.
	lock     sync.RWMutex
	isClosed bool
}

func unseededState(options *Options) *state {
	s := &state{usesSystem: usesSystem}
	if !usesSystem && !options.PredictionResistance {
		s.reserves = newReserves()
	}
	return s
}

// NewReader makes a generator with a state of its own. The error names a bad option.
func NewReader(options Options) (*Generator, error) {
	s := &state{isSeeded: true}
	if options.Seed == nil {
		s = unseededState(&options)
	}
	var err error
	if !s.usesSystem {
		s.instance, err = library.New(&options)
	} else if !reflect.DeepEqual(options, Options{NoDevice: options.NoDevice}) {
		err = fmt.Errorf("fastrand: crypto/rand is in use here, and takes no options: %w", errors.ErrUnsupported)
	}
	if err != nil {
		return nil, err
	}
	g := &Generator{state: s}
	g.cleanup = runtime.AddCleanup(g, (*state).close, s)
	return g, nil
}

// Close wipes the generator's key and what it has buffered, at once and not when it is collected.
// Closing [Reader] does nothing.
func (g *Generator) Close() error {
	if g != shared {
		g.cleanup.Stop()
		g.close()
	}
	return nil
}

func (s *state) close() {
	if s.reserves != nil {
		s.reserves.close()
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.isClosed {
		s.instance.Free()
	}
	s.isClosed = true
}

// use runs one call of the library. The library refuses a second call on a seeded instance.
func (g *Generator) use(call func() error) error {
	defer runtime.KeepAlive(g)
	switch {
	case g == shared:
	case g.isSeeded:
		g.lock.Lock()
		defer g.lock.Unlock()
	default:
		g.lock.RLock()
		defer g.lock.RUnlock()
	}
	if g.isClosed {
		return ErrClosed
	}
	return call()
}

func (g *Generator) fill(out []byte) (err error) {
	if g.reserves != nil && len(out) > 0 && len(out) <= library.MostFromReserve {
		err = g.reserves.fill(&g.instance, out)
		runtime.KeepAlive(g)
	} else if g.usesSystem {
		err = g.use(func() error { return library.SystemFill(out) })
	} else {
		err = g.use(func() error { return g.instance.Fill(out) })
	}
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
	return g.use(func() error { return g.instance.Skip(n) })
}
