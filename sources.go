// SPDX-License-Identifier: MIT

// Package sources tells the go command of the C files that bindings/go compiles in. Without it,
// "go mod vendor" would leave them out, and the build cache would not see them change.
package sources

import "embed"

// Nothing reads it, so the linker drops it.
//
//go:embed bindings/amalgamation.c core include lib
var _ embed.FS
