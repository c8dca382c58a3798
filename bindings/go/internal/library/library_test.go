// SPDX-License-Identifier: MIT

package library

import (
	"testing"
	"unsafe"
)

func TestATakeWipesAndIsVoidOnceAWitnessChanges(t *testing.T) {
	for changed := range 5 {
		memory := &struct {
			bytes [16]byte
			noted [2]uint64
		}{[16]byte([]byte("first...second..")), [2]uint64{3, 3<<32 | 4}}
		words, tick, out := [2]uint64{1, 2}, [2]uint64{3, 4}, make([]byte, 8)
		head := Head{unsafe.Pointer(&memory.bytes), unsafe.Pointer(&memory.noted), [2]*uint64{&words[0], &words[1]}, &tick}
		if !head.Take(out) || string(out) != "first..." || [8]byte(memory.bytes[:]) != [8]byte{} {
			t.Errorf("took %q", out)
		}
		*[]*uint64{&words[0], &words[1], &tick[0], &tick[1], &memory.noted[0]}[changed] += 1
		if head.Take(out) {
			t.Error("bytes from before a change were used", changed)
		}
	}
}
