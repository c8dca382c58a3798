// SPDX-License-Identifier: MIT

//go:build linux && !android && !cgo && (amd64 || arm64) && !purego && !fastrand_system

package library

// What the build without cgo learns from the kernel. lib/seed/tick.c finds the tick in the same way.

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"fastrand.example/fastrand/bindings/go/internal/drbg"
)

const (
	atHwcap             = 16
	hwcapAES            = 1 << 3
	clockRealtimeCoarse = 5

	// What the first data page has in a time namespace, in place of a sequence count and clock mode.
	inNamespace = 0x7fffffff00000001
)

type dataPage [128]uint64

// In a time namespace, guard is a word that changes if the tick's page has gone.
type tickPlace struct {
	tick  *[2]uint64
	guard *uint64
}

var (
	stillWord uint64 = 1
	lastPlace atomic.Pointer[tickPlace]

	auxiliaryVector = sync.OnceValue(func() map[uint64]uint64 {
		values := map[uint64]uint64{}
		pairs, _ := os.ReadFile("/proc/self/auxv")
		for ; len(pairs) >= 16; pairs = pairs[16:] {
			values[binary.NativeEndian.Uint64(pairs)] = binary.NativeEndian.Uint64(pairs[8:])
		}
		return values
	})

	takesAnyAdvice = sync.OnceValue(func() bool { return syscall.Madvise(nil, -1) == nil })
)

// Without the instructions, crypto/aes uses tables, which can leak the key through timing.
func hasAES() bool {
	if strings.Contains(os.Getenv("GODEBUG"), "cpu.") {
		return false
	}
	return drbg.HasAESNI() || runtime.GOARCH == "arm64" && auxiliaryVector()[atHwcap]&hwcapAES != 0
}

func coarseTime() uint64 {
	if place := lastPlace.Load(); place != nil && place.tick != nil && place.guard == &stillWord {
		return (&Head{tick: place.tick}).tickValue()
	}
	return askCoarseTime()
}

func askCoarseTime() uint64 {
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clockRealtimeCoarse, uintptr(unsafe.Pointer(&now)), 0)
	return uint64(now.Sec)<<32 | uint64(now.Nsec)
}

// The clock may move between two readings.
func isTick(pair *[2]uint64) bool {
	for range 3 {
		if now := askCoarseTime(); *pair == [2]uint64{now >> 32, now << 32 >> 32} {
			return now != 0
		}
	}
	return false
}

// Some of the pages below the vDSO fault when they are read.
func (place *tickPlace) search(page *dataPage) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	seconds := askCoarseTime() >> 32
	for i := range len(page) - 1 {
		if pair := (*[2]uint64)(page[i:]); page[i] == inNamespace {
			place.guard = &page[i]
		} else if place.tick == nil && page[i]-seconds <= 1 && isTick(pair) {
			place.tick = pair
		}
	}
}

func findTick() *tickPlace {
	place := &tickPlace{guard: &stillWord}
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		if !strings.HasSuffix(line, " [vvar]\n") {
			continue
		}
		_, _ = fmt.Sscanf(line, "%x-%x", &start, &end)
		for at := start; at < end; at += uintptr(os.Getpagesize()) {
			place.search(*(**dataPage)(unsafe.Pointer(&at)))
		}
	}
	return place
}

// watchTick points the witnesses at the tick, as the clock has just confirmed it.
func (h *Head) watchTick() bool {
	place := lastPlace.Load()
	// A restore may have put the process into a time namespace, which moves the tick.
	if place == nil || place.tick != nil && !place.holds() {
		place = findTick()
		lastPlace.Store(place)
	}
	h.words, h.tick = [2]*uint64{&stillWord, place.guard}, place.tick
	return place.tick != nil
}

func (place *tickPlace) holds() bool {
	return (place.guard == &stillWord || atomic.LoadUint64(place.guard) == inNamespace) && isTick(place.tick)
}
