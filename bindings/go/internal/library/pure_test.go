// SPDX-License-Identifier: MIT

//go:build linux && !android && !cgo && (amd64 || arm64) && !purego && !fastrand_system

package library

import (
	"bytes"
	"crypto/rand"
	"io"
	"testing"
	"time"

	"fastrand.example/fastrand/bindings/go/internal/drbg"
)

// Gives zeros, and counts how often it is asked.
type knownSystem struct{ reads int }

func (k *knownSystem) Read(out []byte) (int, error) {
	k.reads++
	clear(out)
	return len(out), nil
}

func TestEachRequestHasASeedAndTheOptions(t *testing.T) {
	known := new(knownSystem)
	defer func(usual io.Reader) { systemReader = usual }(rand.Reader)
	systemReader = known
	instance, _ := New(&Options{Algorithm: "AES-192", Personalization: []byte("ours"), ReseedBytes: 100})
	out, expected := make([]byte, 250), make([]byte, 100)
	drbg.New(24, make([]byte, 32), make([]byte, 16), []byte("ours")).Generate(expected, nil)
	if err := instance.Fill(out); err != nil || known.reads != 3 || !bytes.Equal(out[100:200], expected) {
		t.Error(err, known.reads)
	}
}

func TestAReserveLastsOneTickAndIsWipedWhenDropped(t *testing.T) {
	r, out := Instance{}.NewReserve(), make([]byte, 16)
	defer r.Free()
	if !r.watchTick() {
		t.Skip("the tick cannot be read in place here")
	}
	for !r.refill() || !r.Take(out) {
	}
	for before := askCoarseTime(); askCoarseTime() == before; {
		time.Sleep(time.Millisecond)
	}
	if r.Take(out) || r.Fill(out) != nil || !bytes.Equal(r.bytes, make([]byte, len(r.bytes))) {
		t.Error("bytes outlived their tick")
	}
}
