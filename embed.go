// Package gclab carries the library's sources inside the gclab command, so that
// an installed binary can compile notebook cells without a checkout. Only the
// root of a module can embed its go.mod.
//
// Lessons import the library itself, github.com/heaplab/gclab/gclab.
package gclab

import "embed"

// Sources holds all that a cell may be built from. The files of charts are named
// one by one, to keep its TypeScript tooling out.
//
//go:embed go.mod go.sum gclab charts/*.go charts/internal charts/player/bundle
var Sources embed.FS
