// SPDX-License-Identifier: MIT

// Usage: chacha8 bytes|u64 SIZE
//
// Prints the median nanoseconds of one call of math/rand/v2's ChaCha8, for bench/native.py.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"
)

const (
	rounds    = 21
	roundTime = 2 * time.Millisecond
)

var sink uint64

func timeCalls(generator *rand.ChaCha8, words bool, out []byte, calls int) time.Duration {
	start := time.Now()
	if words {
		for range calls {
			sink = generator.Uint64()
		}
	} else {
		for range calls {
			generator.Read(out)
		}
	}
	return time.Since(start)
}

func main() {
	size, err := strconv.Atoi(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	generator, words, out := rand.NewChaCha8([32]byte{}), os.Args[1] == "u64", make([]byte, size)
	calls := 1
	for timeCalls(generator, words, out, calls) < roundTime {
		calls *= 2
	}
	times := make([]time.Duration, rounds)
	for round := range times {
		times[round] = timeCalls(generator, words, out, calls)
	}
	slices.Sort(times)
	fmt.Println(float64(times[rounds/2].Nanoseconds()) / float64(calls))
}
