// SPDX-License-Identifier: MIT

//go:build linux && !android && cgo && !fastrand_system

package fastrand

import (
	"errors"
	"io"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
)

func init() { hasCgo = true }

var example = Options{Seed: []byte("example")}

func TestSeededResultsArePinned(t *testing.T) {
	if word := open(t, example).Uint64(); word != 0xcc425fbbc07a4f19 {
		t.Errorf("%#x", word)
	}
	if text := open(t, example).Text(); text != "DJPYXLIZWZ2K3Z2HNZQLZJ7ZQU" {
		t.Error(text)
	}
	floats := []float64{0}
	if must(open(t, example).FillFloat64(floats)); floats[0]*0x1p53 != 0xcc425fbbc07a4f19>>11 {
		t.Error(floats)
	}
}

func TestASeededReaderPassesIotestAndSkips(t *testing.T) {
	stream := make([]byte, 70000)
	open(t, example).Read(stream)
	if err := iotest.TestReader(io.LimitReader(open(t, example), 70000), stream); err != nil {
		t.Error(err)
	}
	skipped := open(t, example)
	must(skipped.Skip(69000))
	if err := iotest.TestReader(io.LimitReader(skipped, 1000), stream[69000:]); err != nil {
		t.Error(err)
	}
	if shared.Skip(1) == nil {
		t.Error("an unseeded generator skipped")
	}
}

func TestEachBadOptionIsNamed(t *testing.T) {
	for words, options := range map[string]Options{
		"seed: it is empty":   {Seed: []byte{}},
		"algorithm: 'rot13'":  {Algorithm: "rot13"},
		"holds a NUL":         {Algorithm: "aes256\x00"},
		"none named 'abacus'": {Implementation: "abacus"},
		"buffer_size: 63":     {BufferSize: 63},
		"is negative":         {ReseedInterval: -1},
		"reseed_interval":     {Seed: example.Seed, ReseedInterval: time.Nanosecond},
		"reseed_bytes":        {Seed: example.Seed, ReseedBytes: 1 << 20},
		"reseed_requests":     {Seed: example.Seed, ReseedRequests: 5},
		"flags":               {Seed: example.Seed, PredictionResistance: true},
	} {
		if _, err := NewReader(options); !errors.Is(err, syscall.EINVAL) || !strings.Contains(err.Error(), words) {
			t.Errorf("wanted %q, have %v", words, err)
		}
	}
}

func TestPredictionResistanceKeepsNoBytes(t *testing.T) {
	g := open(t, Options{PredictionResistance: true})
	if g.Uint64(); g.reserves != nil {
		t.Error("it has a reserve")
	}
}
