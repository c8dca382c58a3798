// SPDX-License-Identifier: MIT

// Package drbg is the CTR_DRBG of SP 800-90A revision 1, with its derivation function, on crypto/aes.
// Section numbers are the standard's.
package drbg

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"reflect"
	"unsafe"
)

// MaxRequest is the most that one call of Generate may write.
const MaxRequest = 65536

const blockSize = aes.BlockSize

type seed [32 + blockSize]byte

// A Generator is the working state. Its user decides when to reseed.
type Generator struct {
	keySize int
	key     [32]byte
	v       [blockSize]byte
}

// New instantiates (10.2.1.3.2), with a key of 16, 24 or 32 bytes.
func New(keySize int, entropy, nonce, personalization []byte) *Generator {
	g := &Generator{keySize: keySize}
	g.mixIn(new(seed), entropy, nonce, personalization)
	return g
}

// Reseed is 10.2.1.4.2.
func (g *Generator) Reseed(entropy, additional []byte) {
	g.mixIn(new(seed), entropy, additional)
}

// Generate is 10.2.1.5.2.
func (g *Generator) Generate(out, additional []byte) {
	provided := new(seed)
	if len(additional) > 0 {
		*provided = g.derive(additional)
		g.outputAndUpdate(nil, provided)
	}
	g.outputAndUpdate(out, provided)
	clear(provided[:])
}

// Wipe forgets the state.
func (g *Generator) Wipe() {
	*g = Generator{}
}

func (g *Generator) mixIn(provided *seed, inputs ...[]byte) {
	*provided = g.derive(inputs...)
	g.outputAndUpdate(nil, provided)
	clear(provided[:])
}

// The blocks of Update (10.2.1.2) follow those of the output.
func (g *Generator) outputAndUpdate(out []byte, provided *seed) {
	low, carry := bits.Add64(binary.BigEndian.Uint64(g.v[8:]), 1, 0)
	binary.BigEndian.PutUint64(g.v[:], binary.BigEndian.Uint64(g.v[:])+carry)
	binary.BigEndian.PutUint64(g.v[8:], low)
	block := newCipher(g.key[:g.keySize])
	stream := cipher.NewCTR(block, g.v[:])

	clear(out)
	stream.XORKeyStream(unescaped(out), unescaped(out))
	var rest [blockSize]byte
	var next seed
	stream.XORKeyStream(unescaped(rest[:]), unescaped(rest[:-len(out)&(blockSize-1)]))
	stream.XORKeyStream(unescaped(next[:]), unescaped(provided[:]))
	copy(g.key[:], next[:g.keySize])
	copy(g.v[:], next[g.keySize:])
	clear(unescaped(next[:]))
	clear(unescaped(rest[:]))
	wipeCipher(block)
	wipeCipher(stream)
}

var fixedKeys = func() map[int]cipher.Block {
	var key [32]byte
	for i := range key {
		key[i] = byte(i)
	}
	return map[int]cipher.Block{16: newCipher(key[:16]), 24: newCipher(key[:24]), 32: newCipher(key[:])}
}()

// derive is Block_Cipher_df (10.3.2). Bytes beyond the key's size and a block are of no use.
func (g *Generator) derive(inputs ...[]byte) (result seed) {
	total := 0
	for _, input := range inputs {
		total += len(input)
	}
	// A block for the chain's number, the two lengths, the inputs, and the padding.
	message := make([]byte, blockSize, (blockSize+8+total+blockSize)&^(blockSize-1))
	message = binary.BigEndian.AppendUint32(message, uint32(total))
	message = binary.BigEndian.AppendUint32(message, uint32(g.keySize+blockSize))
	for _, input := range inputs {
		message = append(message, input...)
	}
	message = append(message, 0x80)[:cap(message)]

	var chains seed
	fixed := fixedKeys[g.keySize]
	for n := range len(chains) / blockSize {
		chain := unescaped(chains[n*blockSize:][:blockSize])
		message[3] = byte(n)
		for at := 0; at < len(message); at += blockSize {
			subtle.XORBytes(chain, chain, message[at:])
			fixed.Encrypt(chain, chain)
		}
	}
	block, previous := newCipher(chains[:g.keySize]), unescaped(chains[g.keySize:])
	for at := 0; at < len(result); at += blockSize {
		block.Encrypt(unescaped(result[at:]), previous)
		previous = unescaped(result[at:])
	}
	wipeCipher(block)
	clear(message)
	clear(unescaped(chains[:]))
	return result
}

func newCipher(key []byte) cipher.Block {
	block, err := aes.NewCipher(unescaped(key))
	if err != nil {
		panic(err)
	}
	return block
}

// wipeCipher zeroes a key schedule, for which crypto/aes has no call. A stream wraps its pointer.
func wipeCipher(blockOrStream any) {
	value := reflect.ValueOf(blockOrStream)
	if value.Kind() == reflect.Struct && value.NumField() == 1 {
		value = value.Field(0)
	}
	if value.Kind() == reflect.Pointer {
		reflect.NewAt(value.Type().Elem(), value.UnsafePointer()).Elem().SetZero()
	}
}

// unescaped hides bytes from escape analysis, which cannot see that a cipher keeps no argument.
// Otherwise every caller's buffer would move to the heap.
//
//go:nosplit
//go:nocheckptr
func unescaped(bytes []byte) []byte {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), len(bytes))
}
