// SPDX-License-Identifier: MIT

// Uses the package as a program would. tests/bindings/probes.py describes the commands.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	fastrand "fastrand.example/fastrand/bindings/go"
	"github.com/google/uuid"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

var instance = must(fastrand.NewReader(fastrand.Options{}))

func draw(source string) (out [16]byte) {
	switch source {
	case "shared":
		must(fastrand.Reader.Read(out[:]))
	case "instance":
		must(instance.Read(out[:]))
	case "infallible":
		fastrand.Read(out[:])
	case "uuid":
		out = uuid.New()
	default:
		log.Fatalf("no source is called %s", source)
	}
	return out
}

func seeded(g *fastrand.Generator, result string) string {
	switch result {
	case "bytes":
		out := make([]byte, 100000)
		for piece := range slices.Chunk(out[:9000], 7) {
			must(g.Read(piece))
		}
		must(g.Read(out[9000:]))
		return hex.EncodeToString(out)
	case "int":
		return fmt.Sprint(1 + g.Below(1000000))
	case "token":
		return g.Text()
	case "uuid":
		return must(uuid.NewRandomFromReader(g)).String()
	}
	lines := make([]string, 100)
	for i := range lines {
		lines[i] = fmt.Sprint(i)
	}
	g.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return strings.Join(lines, "\n")
}

func drawUntilBuffered(source string) {
	for range 1000 {
		draw(source)
	}
}

func burst() {
	drawUntilBuffered("shared")
	fmt.Println("ready")
	for syscall.Access("/tmp/go", 0) != nil {
		time.Sleep(50 * time.Millisecond)
	}
	for range 100 {
		fmt.Printf("%x\n", draw("shared"))
	}
}

// The child has one thread and no collector, which is enough for one draw.
func drawAcrossFork(source string) {
	debug.SetGCPercent(-1)
	runtime.GOMAXPROCS(1)
	drawUntilBuffered(source)
	child, _, _ := syscall.RawSyscall(syscall.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0)
	if child != 0 {
		syscall.Wait4(int(child), nil, 0, nil)
	}
	syscall.Write(1, fmt.Appendf(nil, "%x\n", draw(source)))
	syscall.Exit(0)
}

func main() {
	uuid.SetRand(fastrand.Reader)
	switch words := os.Args[1:]; words[0] {
	case "seeded":
		options := fastrand.Options{Algorithm: words[2], Seed: []byte(words[3]), Personalization: []byte(words[4])}
		fmt.Println(seeded(must(fastrand.NewReader(options)), words[1]))
	case "lines":
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Printf("%x\n", draw(words[1]))
		}
	case "burst":
		burst()
	case "fork":
		drawAcrossFork(words[1])
	default:
		log.Fatal("unknown command")
	}
}
