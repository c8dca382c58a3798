// SPDX-License-Identifier: MIT

//go:build !(linux && !android && cgo && !fastrand_system) && !(linux && !android && !cgo && (amd64 || arm64) && !purego && !fastrand_system)

package library

import (
	"errors"
	"fmt"
)

// Kind names this build's generator. With "", nothing below is used but New's error.
func Kind() string { return "" }

const MostFromReserve = 0

type Instance struct{}

func New(*Options) (Instance, error) {
	return Instance{}, fmt.Errorf("fastrand: seeds need Linux and cgo: %w", errors.ErrUnsupported)
}

func (Instance) Free()                {}
func (Instance) Fill([]byte) error    { return errors.ErrUnsupported }
func (Instance) Skip(uint64) error    { return errors.ErrUnsupported }
func (Instance) NewReserve() *Reserve { return nil }

type Reserve struct{ *Head }

func (*Reserve) Free()             {}
func (*Reserve) Fill([]byte) error { return errors.ErrUnsupported }
