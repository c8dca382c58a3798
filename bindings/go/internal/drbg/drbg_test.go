// SPDX-License-Identifier: MIT

package drbg

import (
	"bytes"
	"crypto/cipher"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// A case of NIST's CAVP files, which names its values in the order of their use.
type trial struct {
	generator                  *Generator
	keySize                    int
	entropy, nonce, additional []byte
	resists                    bool
	out                        [64]byte
}

func (c *trial) step(name string, value []byte) {
	switch name {
	case "EntropyInput", "EntropyInputReseed":
		c.entropy = value
	case "Nonce":
		c.nonce = value
	case "PersonalizationString":
		c.generator = New(c.keySize, c.entropy, c.nonce, value)
	case "AdditionalInputReseed":
		c.generator.Reseed(c.entropy, value)
	case "AdditionalInput":
		if c.additional = value; !c.resists {
			c.generator.Generate(c.out[:], value)
		}
	case "EntropyInputPR":
		c.generator.Reseed(value, c.additional)
		c.generator.Generate(c.out[:], nil)
	}
}

func TestTheCAVPVectors(t *testing.T) {
	files, _ := filepath.Glob(os.Getenv("FASTRAND_VECTORS") + "/ctr_drbg/*.rsp")
	if len(files) == 0 {
		t.Skip("no public test vectors (set FASTRAND_VECTORS)")
	}
	var c trial
	checked := 0
	for _, file := range files {
		text, _ := os.ReadFile(file)
		for line := range strings.Lines(string(text)) {
			name, digits, _ := strings.Cut(strings.TrimSpace(line), " =")
			value, _ := hex.DecodeString(strings.TrimSpace(digits))
			switch {
			case strings.HasSuffix(name, " df]"):
				c.keySize = 0
				if strings.HasSuffix(name, "use df]") {
					fmt.Sscanf(name, "[AES-%d", &c.keySize)
					c.keySize /= 8
				}
			case name == "[PredictionResistance":
				c.resists = digits == " True]"
			case c.keySize == 0:
			case name == "ReturnedBits":
				if checked++; !bytes.Equal(c.out[:], value) {
					t.Fatalf("%s: wanted %x", file, value)
				}
			default:
				c.step(name, value)
			}
		}
	}
	if checked < 3*3*240 {
		t.Error("too few cases:", checked)
	}
}

func TestAPartialBlockUsesUpItsCount(t *testing.T) {
	var after [2][16]byte
	for i, size := range []int{17, 32} {
		g := New(32, make([]byte, 32), nil, nil)
		g.Generate(make([]byte, size), nil)
		g.Generate(after[i][:], nil)
	}
	if after[0] != after[1] {
		t.Error(after)
	}
}

func TestKeySchedulesAreWiped(t *testing.T) {
	block := newCipher(bytes.Repeat([]byte{7}, 32))
	stream := cipher.NewCTR(block, make([]byte, blockSize))
	wipeCipher(block)
	wipeCipher(stream)
	inside := reflect.ValueOf(stream).Field(0).Elem()
	if !reflect.ValueOf(block).Elem().IsZero() || !inside.IsZero() {
		t.Error("crypto/aes has another layout now")
	}
}
