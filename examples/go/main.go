// SPDX-License-Identifier: MIT

// A key and a die roll from the package in bindings/go.
package main

import (
	"fmt"
	"math/rand/v2"

	fastrand "fastrand.example/fastrand/bindings/go"
)

func main() {
	key := make([]byte, 16)
	fastrand.Read(key)
	fmt.Printf("%x %d\n", key, 1+rand.New(fastrand.Source{}).IntN(6))
}
