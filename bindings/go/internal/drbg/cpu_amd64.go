// SPDX-License-Identifier: MIT

package drbg

func cpuFeatures() uint32

// HasAESNI reports whether crypto/aes runs on x86's AES instructions, for which it needs two more.
func HasAESNI() bool {
	const ssse3, sse41, aes = 1 << 9, 1 << 19, 1 << 25
	return ^cpuFeatures()&(ssse3|sse41|aes) == 0
}
