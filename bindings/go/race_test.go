// SPDX-License-Identifier: MIT

//go:build race

package fastrand

func init() { hasRaceDetector = true }
