// SPDX-License-Identifier: MIT

// Package library is where the bytes come from: libfastrand with cgo, and otherwise the kernel.
package library

import (
	"sync/atomic"
	"time"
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

// Witnesses are words that change when the machine may have been cloned, and what they held.
type Witnesses struct {
	Words  [2]*uint64
	Values [2]uint64
}

// AreUnchanged reports whether bytes that were made under these witnesses may still be used.
func (w *Witnesses) AreUnchanged() bool {
	return atomic.LoadUint64(w.Words[0]) == w.Values[0] && atomic.LoadUint64(w.Words[1]) == w.Values[1]
}
