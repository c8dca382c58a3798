// SPDX-License-Identifier: MIT

//go:build !amd64

package drbg

// HasAESNI reports whether crypto/aes runs on x86's AES instructions.
func HasAESNI() bool { return false }
