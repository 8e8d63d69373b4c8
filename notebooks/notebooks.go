// Package notebooks holds the course, in English and Chinese.
//
// The folders en and zh are generated. Edit the sources in lessons, whose format README.md describes.
package notebooks

import "embed"

//go:generate go run ./internal/generate

// FS holds en/*.ipynb and zh/*.ipynb under the same file names. The course runs in name order.
//
//go:embed en/*.ipynb zh/*.ipynb
var FS embed.FS
