// Package inband is how a cell talks to the gclab kernel: in frames among its own
// standard output, so that prints and charts keep their order on every system.
//
// A frame is the kernel's mark, one byte of [Kind], a payload with no newline, and a newline.
package inband

import "os"

// SecretVariable holds the random part of the mark, which keeps printed text from passing for a frame.
const SecretVariable = "GCLAB_FRAME_SECRET"

// Kind says what a frame is for.
type Kind byte

// The kinds of frame.
const (
	Figure Kind = 'F' // the payload is a trace.Figure as JSON
	Input  Kind = 'I' // the cell is waiting for a line of standard input
	End    Kind = 'E' // written by the kernel itself, after the cell has exited
)

// Mark begins every frame.
func Mark(secret string) string { return "\x00gclab:" + secret }

// Frame encodes one frame.
func Frame(secret string, kind Kind, payload []byte) []byte {
	frame := append([]byte(Mark(secret)), byte(kind))
	return append(append(frame, payload...), '\n')
}

// These are taken before the cell can change them.
var stdout, secret = os.Stdout, os.Getenv(SecretVariable)

// Send writes a frame to the kernel. Where there is none, as in the grader's sandbox, it does nothing.
func Send(kind Kind, payload []byte) {
	if secret != "" {
		_, _ = stdout.Write(Frame(secret, kind, payload)) // one write, which other goroutines cannot split
	}
}
