// SPDX-License-Identifier: MIT

package fastrand

// Numbers and identifiers from the generator that needs no set-up. Each panics if there is no entropy.

import (
	"encoding/binary"
	"sync/atomic"
	"time"
)

const nanoIDAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

// Uint64N returns an unbiased number in [0, n). As in math/rand/v2, it panics if n is 0.
func Uint64N(n uint64) uint64 {
	if n == 0 {
		panic("fastrand: the bound is 0")
	}
	return shared.Below(n)
}

// Uint32N returns an unbiased number in [0, n). It panics if n is 0.
func Uint32N(n uint32) uint32 {
	return uint32(Uint64N(uint64(n)))
}

// IntN returns an unbiased number in [0, n). It panics unless n is positive.
func IntN(n int) int {
	if n <= 0 {
		panic("fastrand: the bound is not positive")
	}
	return int(shared.Below(uint64(n)))
}

// Duration returns a duration from low to high, both included. It panics if low is the longer.
func Duration(low, high time.Duration) time.Duration {
	if low > high {
		panic("fastrand: the lower end is above the higher")
	}
	if count := uint64(high-low) + 1; count != 0 {
		return low + time.Duration(shared.Below(count))
	}
	return time.Duration(shared.Uint64())
}

// Shuffle puts n elements in one of their orders, each as likely as any other. It panics if n < 0.
func Shuffle(n int, swap func(i, j int)) {
	if n < 0 {
		panic("fastrand: the count is negative")
	}
	var words [256]byte
	defer clear(words[:])
	for n > 1 {
		drawn := words[:8*min(n-1, len(words)/8)]
		must(shared.fill(drawn))
		for ; len(drawn) > 0; drawn = drawn[8:] {
			if picked, ok := pick(binary.LittleEndian.Uint64(drawn), uint64(n)); ok {
				n--
				swap(n, int(picked))
			}
		}
	}
}

// UUID4 returns the bytes of a version 4 UUID, which convert to a uuid.UUID.
func UUID4() [16]byte {
	var out [1][16]byte
	must(shared.FillUUID4(out[:]))
	return out[0]
}

// Milliseconds, then a counter of 20 bits, which starts in its lower half and carries into the time.
var lastStamp atomic.Uint64

// UUID7 returns the bytes of a version 7 UUID. Within a process they rise strictly.
func UUID7() (uuid [16]byte) {
	must(shared.fill(uuid[:]))
	now := uint64(time.Now().UnixMilli())
	fresh := now<<20 | binary.BigEndian.Uint64(uuid[:])&(1<<19-1)
	for {
		last, stamp := lastStamp.Load(), fresh
		if now <= last>>20 {
			stamp = last + 1
		}
		if lastStamp.CompareAndSwap(last, stamp) {
			binary.BigEndian.PutUint64(uuid[:], stamp>>20<<16|0x7000|stamp>>8&0xfff)
			binary.BigEndian.PutUint64(uuid[8:], 1<<63|stamp&0xff<<54|binary.BigEndian.Uint64(uuid[8:])&(1<<54-1))
			return uuid
		}
	}
}

// NanoID returns 21 characters from A-Z, a-z, 0-9, - and _.
func NanoID() string {
	var drawn [21]byte
	defer clear(drawn[:])
	must(shared.fill(drawn[:]))
	for i, b := range drawn {
		drawn[i] = nanoIDAlphabet[b>>2]
	}
	return string(drawn[:])
}
