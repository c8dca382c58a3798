// SPDX-License-Identifier: MIT

//go:build !cgo

package library

// The module's device, as include/fastrand_ioctl.h describes it. No descriptor is kept, since one
// would keep the module from unloading.

import (
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const (
	devicePath   = "/dev/fastrand"
	deviceMagic  = 0x646e617274736166
	ioctlGetInfo = 0x8098fa00
	pageUnloaded = 1 << 1
	// Looking for a missing device costs more than crypto/rand does.
	searchInterval = time.Second
)

type device int

type generationPage struct {
	generation uint64
	flags      uint32
}

var (
	isMissing atomic.Bool
	pageLock  sync.Mutex
	// Never unmapped, since a reserve may still be watching it.
	page *generationPage
)

func init() {
	isMissing.Store(os.Getenv("FASTRAND_DEVICE") == "off")
}

// Some other file at that path must never be taken for a source of secrets.
func (d device) isTheModules() bool {
	var info struct {
		magic uint64
		names [144]byte
	}
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, uintptr(d), ioctlGetInfo, uintptr(unsafe.Pointer(&info)))
	return errno == 0 && info.magic == deviceMagic
}

func openDevice() (device, bool) {
	if isMissing.Load() {
		return -1, false
	}
	fd, err := syscall.Open(devicePath, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err == nil {
		if device(fd).isTheModules() {
			return device(fd), true
		}
		device(fd).close()
	}
	if !isMissing.Swap(true) {
		time.AfterFunc(searchInterval, func() { isMissing.Store(false) })
	}
	return -1, false
}

func (d device) close() {
	syscall.Close(int(d))
}

func (d device) readFull(out []byte) bool {
	for len(out) > 0 {
		n, err := syscall.Read(int(d), out)
		if n > 0 {
			out = out[n:]
		} else if err != syscall.EINTR {
			return false
		}
	}
	return true
}

// generation returns the word that the loaded module raises, or nil.
func (d device) generation() *uint64 {
	pageLock.Lock()
	defer pageLock.Unlock()
	if page == nil || atomic.LoadUint32(&page.flags)&pageUnloaded != 0 {
		mapping, err := syscall.Mmap(int(d), 0, os.Getpagesize(), syscall.PROT_READ, syscall.MAP_SHARED)
		if err != nil {
			return nil
		}
		page = (*generationPage)(unsafe.Pointer(unsafe.SliceData(mapping)))
	}
	return &page.generation
}
