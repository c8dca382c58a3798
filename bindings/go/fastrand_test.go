// SPDX-License-Identifier: MIT

package fastrand

import (
	cryptorand "crypto/rand"
	"errors"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"fastrand.example/fastrand/bindings/go/internal/library"
	"github.com/google/uuid"
)

// Set by a file that only that build has.
var hasCgo bool

func open(t *testing.T, options Options) *Generator {
	t.Helper()
	g, err := NewReader(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Close() })
	return g
}

func TestEveryByteIsWrittenAndNoMore(t *testing.T) {
	for _, size := range []int{0, 1, 15, 16, library.MostFromReserve, library.MostFromReserve + 1, 7168, 70000} {
		seen := make([]byte, size+2)
		for range 20 {
			out := make([]byte, size+2)
			if n, err := Read(out[1 : size+1]); n != size || err != nil {
				t.Fatal(size, n, err)
			}
			for i, b := range out {
				seen[i] |= b
			}
		}
		if seen[0] != 0 || seen[size+1] != 0 || slices.Contains(seen[1:size+1], 0) {
			t.Errorf("a read of %d bytes missed or overran its buffer", size)
		}
	}
}

func TestABufferMayLieBesidePointers(t *testing.T) {
	record := &struct {
		name *string
		key  [1000]byte
		ids  [4][16]byte
	}{name: new(string)}
	Read(record.key[:])
	if FillUUID4(record.ids[:]) != nil || record.key == [1000]byte{} || record.ids[3][6]>>4 != 4 {
		t.Error(record)
	}
}

func TestItStandsInForCryptoRand(t *testing.T) {
	if text := Text(); !regexp.MustCompile("^[A-Z2-7]{26}$").MatchString(text) || text == Text() {
		t.Error(text)
	}
	if n, err := Int(Reader, big.NewInt(10)); err != nil || n.Int64() > 9 {
		t.Error(n, err)
	}
	if p, err := Prime(Reader, 64); err != nil || p.BitLen() != 64 || !p.ProbablyPrime(8) {
		t.Error(p, err)
	}
	if out, err := io.ReadAll(iotest.HalfReader(io.LimitReader(Reader, 5000))); len(out) != 5000 {
		t.Error(len(out), err)
	}
}

func TestReadUsesAReplacedReaderAndPanicsIfThatFails(t *testing.T) {
	Reader = strings.NewReader("four")
	defer func() {
		Reader = shared
		if recover() != io.EOF {
			t.Error("no panic")
		}
	}()
	out := make([]byte, 4)
	if Read(out); string(out) != "four" {
		t.Error(out)
	}
	Read(out)
}

func TestItServesMathRandAndUUID(t *testing.T) {
	numbers := rand.New(Source{})
	if slices.Equal(numbers.Perm(30), numbers.Perm(30)) {
		t.Error("the same order twice")
	}
	uuid.SetRand(Reader)
	defer uuid.SetRand(nil)
	if id := uuid.New(); id.Version() != 4 || id == uuid.New() {
		t.Error(id)
	}
}

func TestArraysAreInRange(t *testing.T) {
	picks, floats, ids := make([]uint64, 3000), make([]float64, 3000), make([][16]byte, 3000)
	must(errors.Join(FillBelow(picks, 3<<62), FillFloat64(floats), FillUUID4(ids)))
	thirds := 0
	for i := range picks {
		if picks[i]%3 == 0 { // half of them, if no word were rejected
			thirds++
		}
		if id := uuid.UUID(ids[i]); id.Version() != 4 || id.Variant() != uuid.RFC4122 {
			t.Fatal(id)
		}
	}
	if thirds < 800 || thirds > 1200 || slices.Max(picks) >= 3<<62 || shared.Below(0) != 0 {
		t.Error("biased picks", thirds)
	}
	if slices.Min(floats) < 0 || slices.Max(floats) >= 1 || slices.Max(floats) < 0.9 {
		t.Error("floats out of range")
	}
}

func TestGoroutinesShareNoOutput(t *testing.T) {
	generators := []*Generator{shared, open(t, Options{})}
	if hasCgo {
		generators = append(generators, open(t, Options{Seed: []byte("x")}))
	}
	var seen sync.Map
	var group sync.WaitGroup
	for range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := range 3000 {
				out := make([]byte, 16+i%2*(library.MostFromReserve+1))
				_, err := generators[i%len(generators)].Read(out)
				if _, repeated := seen.Swap([16]byte(out), true); repeated || err != nil {
					t.Error("a repeat or a failure", err)
				}
				if i%1000 == 0 {
					runtime.GC()
				}
			}
		}()
	}
	group.Wait()
}

func TestNothingIsAllocated(t *testing.T) {
	if count := testing.AllocsPerRun(2000, func() {
		var small [16]byte
		var large [1000]byte
		Read(small[:])
		Read(large[:])
		Source{}.Uint64()
		shared.Below(6)
	}); count != 0 {
		t.Error(count)
	}
}

func TestItCanBeCryptoRandsReader(t *testing.T) {
	defer func(usual io.Reader) { cryptorand.Reader = usual }(cryptorand.Reader)
	cryptorand.Reader = Reader
	if _, err := cryptorand.Read(make([]byte, 70000)); err != nil || cryptorand.Text() == cryptorand.Text() {
		t.Error(err)
	}
}

func TestNumbersCoverTheirRanges(t *testing.T) {
	seen := map[[4]int64]bool{}
	for range 3000 {
		seen[[4]int64{int64(IntN(3)), int64(Uint32N(2)), int64(Uint64N(2)), int64(Duration(-1, 1))}] = true
	}
	if len(seen) != 36 || !seen[[4]int64{2, 1, 1, 1}] || !seen[[4]int64{0, 0, 0, -1}] {
		t.Error(seen)
	}
	if Duration(math.MinInt64, math.MaxInt64) == Duration(math.MinInt64, math.MaxInt64) {
		t.Error("the widest range has one value")
	}
	for i, call := range []func(){
		func() { IntN(0) }, func() { Uint32N(0) }, func() { Duration(1, 0) }, func() { Shuffle(-1, nil) },
	} {
		func() {
			defer func() { _ = recover() }()
			call()
			t.Error("no panic in call", i)
		}()
	}
}

func TestEveryOrderIsAsLikely(t *testing.T) {
	counts := map[[4]int]int{}
	for range 24000 {
		items := [4]int{0, 1, 2, 3}
		Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		counts[items]++
	}
	for _, count := range counts {
		if count < 750 || count > 1250 { // eight standard deviations
			t.Fatal(counts)
		}
	}
}

func TestIdentifiers(t *testing.T) {
	if id := NanoID(); !regexp.MustCompile(`^[-\w]{21}$`).MatchString(id) || id == NanoID() {
		t.Error(id)
	}
	if id := uuid.UUID(UUID4()); id.Version() != 4 || id.Variant() != uuid.RFC4122 {
		t.Error(id)
	}
	last := uuid.UUID(UUID7())
	if time.Since(time.Unix(last.Time().UnixTime())).Abs() > time.Hour {
		t.Error(last)
	}
	for range 5000 {
		id := uuid.UUID(UUID7())
		if id.Version() != 7 || id.Variant() != uuid.RFC4122 || id.String() <= last.String() {
			t.Fatal(last, id)
		}
		last = id
	}
}

func TestTheBackend(t *testing.T) {
	t.Log("backend:", Backend())
	_, err := NewReader(Options{Algorithm: "AES-128", Personalization: []byte("x"), ReseedBytes: 100})
	if errors.Is(err, errors.ErrUnsupported) != (Backend() == "crypto/rand") {
		t.Error(err)
	}
}

func TestCloseFreesEveryReserve(t *testing.T) {
	g := open(t, Options{})
	if g.reserves == nil {
		t.Skip("crypto/rand is in use")
	}
	hasReserve := func() (found bool) {
		for i := range g.reserves.shards {
			found = found || g.reserves.shards[i].reserve != nil
		}
		return found
	}
	for range 100 {
		g.Uint64()
	}
	before := hasReserve()
	if g.Close(); !before || hasReserve() {
		t.Error(before, hasReserve())
	}
}

func TestAClosedGeneratorGivesNothing(t *testing.T) {
	g := open(t, Options{})
	g.Uint64()
	g.Close()
	if n, err := g.Read(make([]byte, 8)); n != 0 || err != ErrClosed {
		t.Error(n, err)
	}
	if shared.Close(); shared.Uint64() == shared.Uint64() {
		t.Error("the shared generator was closed")
	}
}

func TestWithoutCgoASeedIsRefused(t *testing.T) {
	if _, err := NewReader(Options{Seed: []byte("x")}); errors.Is(err, errors.ErrUnsupported) == hasCgo {
		t.Error(err)
	}
}
