// SPDX-License-Identifier: MIT

// Prints "work, subject, nanoseconds a call" with tabs between, for bench/packages.py.
package main

import (
	cryptorand "crypto/rand"
	"fmt"
	"math/rand/v2"
	"time"

	fastrand "fastrand.example/fastrand/bindings/go"
	"github.com/google/uuid"
)

const (
	rounds    = 8
	roundTime = time.Millisecond
)

func timeCalls(call func(), calls int) time.Duration {
	start := time.Now()
	for range calls {
		call()
	}
	return time.Since(start)
}

func report(work, subject string, call func()) {
	calls := 1
	for min(timeCalls(call, calls), timeCalls(call, calls)) < roundTime {
		calls *= 2
	}
	best := time.Hour
	for range rounds {
		best = min(best, timeCalls(call, calls))
	}
	fmt.Printf("%s\t%s\t%f\n", work, subject, float64(best.Nanoseconds())/float64(calls))
}

func reportReads(work string, size int) {
	out, chacha8 := make([]byte, size), rand.NewChaCha8([32]byte{})
	report(work, "fastrand", func() { fastrand.Read(out) })
	report(work, "crypto/rand", func() { cryptorand.Read(out) })
	report(work, "ChaCha8", func() { chacha8.Read(out) })
}

func main() {
	reportReads("Read, 16 B", 16)
	reportReads("Read, 64 KiB", 65536)
	numbers := rand.New(fastrand.Source{})
	report("IntN", "fastrand", func() { fastrand.IntN(1000) })
	report("IntN", "math/rand/v2 on Source", func() { numbers.IntN(1000) })
	report("Shuffle of 100", "fastrand", func() { fastrand.Shuffle(100, func(int, int) {}) })
	report("Shuffle of 100", "math/rand/v2 on Source", func() { numbers.Shuffle(100, func(int, int) {}) })
	newUUID := func() { uuid.New() }
	report("uuid.New", "its default", newUUID)
	uuid.EnableRandPool()
	report("uuid.New", "its own pool", newUUID)
	uuid.DisableRandPool()
	uuid.SetRand(fastrand.Reader)
	report("uuid.New", "fastrand", newUUID)
}
