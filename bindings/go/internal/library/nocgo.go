// SPDX-License-Identifier: MIT

//go:build !cgo

package library

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"sync/atomic"
	"syscall"
)

// An Instance reads the device, or else crypto/rand. It has no generator of its own.
type Instance struct {
	avoidsDevice bool
}

// New refuses every option that needs the library.
func New(o *Options) (Instance, error) {
	if !reflect.DeepEqual(*o, Options{NoDevice: o.NoDevice}) {
		return Instance{}, fmt.Errorf("fastrand: options and seeds need cgo: %w", errors.ErrUnsupported)
	}
	return Instance{avoidsDevice: o.NoDevice}, nil
}

func (Instance) Free() {}

func (Instance) Skip(uint64) error { return errors.ErrUnsupported }

func (i Instance) openDevice() (device, bool) {
	if i.avoidsDevice {
		return -1, false
	}
	return openDevice()
}

func (i Instance) Fill(out []byte) error {
	if device, ok := i.openDevice(); ok {
		defer device.close()
		if device.readFull(out) {
			return nil
		}
	}
	_, err := rand.Read(out)
	return err
}

// FillWitnessed fails without the device, since nothing would tell when to drop the bytes.
func (i Instance) FillWitnessed(out []byte, witnesses *Witnesses) error {
	device, ok := i.openDevice()
	if !ok {
		return syscall.ENODEV
	}
	defer device.close()
	word := device.generation()
	if word == nil {
		return syscall.ENODEV
	}
	// Before the bytes are made, so that a rise in between voids them.
	value := atomic.LoadUint64(word)
	if !device.readFull(out) {
		clear(out)
		return syscall.EIO
	}
	*witnesses = Witnesses{Words: [2]*uint64{word, word}, Values: [2]uint64{value, value}}
	return nil
}

// eachWord gives random words to use, until that has accepted count of them.
func (i Instance) eachWord(count int, use func(index int, word uint64) bool) error {
	var words [4096]byte
	defer clear(words[:])
	for index := 0; index < count; {
		drawn := words[:min(len(words), 8*(count-index))]
		if err := i.Fill(drawn); err != nil {
			return err
		}
		for ; len(drawn) > 0; drawn = drawn[8:] {
			if use(index, binary.LittleEndian.Uint64(drawn)) {
				index++
			}
		}
	}
	return nil
}

func (i Instance) FillBelow(out []uint64, bound uint64) error {
	return i.eachWord(len(out), func(index int, word uint64) bool {
		var rest uint64
		out[index], rest = bits.Mul64(word, bound)
		return rest >= bound || rest >= -bound%bound
	})
}

func (i Instance) FillFloat64(out []float64) error {
	return i.eachWord(len(out), func(index int, word uint64) bool {
		out[index] = float64(word>>11) * 0x1p-53
		return true
	})
}

func (i Instance) FillUUID4(out [][16]byte) error {
	return i.eachWord(2*len(out), func(index int, word uint64) bool {
		uuid := &out[index/2]
		binary.LittleEndian.PutUint64(uuid[index%2*8:], word)
		uuid[6], uuid[8] = uuid[6]&0x0f|0x40, uuid[8]&0x3f|0x80
		return true
	})
}
