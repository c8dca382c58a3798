// SPDX-License-Identifier: MIT

package library

import (
	"crypto/rand"
	"io"
)

// As it was before a program could make this package crypto/rand's Reader.
var systemReader = rand.Reader

// SystemFill draws from crypto/rand's own generator.
func SystemFill(out []byte) error {
	if rand.Reader == systemReader {
		_, err := rand.Read(out)
		return err
	}
	// Through a copy, or out would escape to the heap for every caller.
	drawn := make([]byte, len(out))
	defer clear(drawn)
	_, err := io.ReadFull(systemReader, drawn)
	copy(out, drawn)
	return err
}
