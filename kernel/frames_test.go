package kernel

import (
	"bytes"
	"flag"
	"io"
	"testing"

	"pgregory.net/rapid"

	"github.com/heaplab/gclab/gclab/host/inband"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// However a stream is cut into reads, its text and its frames come out whole and in order.
func TestFramesAmongText(t *testing.T) {
	const secret = "s3"
	frame := inband.Frame(secret, inband.Figure, []byte("{}"))
	pieces := []struct{ sent, read string }{
		{"text", "text"}, {"\n", "\n"}, {"\x00", "\x00"}, {"\x00gclab:s", "\x00gclab:s"},
		{string(frame), "<F{}>"},
		{string(frame[:len(frame)-2]) + string(frame), "<F{}>"}, // the first writer was killed
	}
	rapid.Check(t, func(t *rapid.T) {
		var sent []byte
		var want, got bytes.Buffer
		for _, piece := range rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces") {
			sent = append(sent, piece.sent...)
			want.WriteString(piece.read)
		}
		sent = append(append(sent, inband.Frame(secret, inband.End, nil)...), "too late"...)
		var reads []io.Reader
		for len(sent) > 0 {
			n := rapid.IntRange(1, len(sent)).Draw(t, "read")
			reads, sent = append(reads, bytes.NewReader(sent[:n])), sent[n:]
		}
		readFrames(io.MultiReader(reads...), []byte(inband.Mark(secret)), &got, func(kind inband.Kind, payload []byte) {
			got.WriteString("<" + string(kind) + string(payload) + ">")
		})
		if got.String() != want.String() {
			t.Fatalf("got %q, want %q", &got, &want)
		}
	})
}
