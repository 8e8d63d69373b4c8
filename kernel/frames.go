package kernel

import (
	"bufio"
	"bytes"
	"io"
	"os"

	"github.com/heaplab/gclab/gclab/host/inband"
)

// maxFrameBytes is far above the largest figure, since a trace is bounded.
const maxFrameBytes = 64 << 20

// framedPipe carries one stream of a cell to the kernel.
type framedPipe struct {
	writer *os.File
	secret string
	ended  chan struct{}
}

// openFramedPipe starts passing what is written to text, and the frames among it to onFrame.
func openFramedPipe(secret string, text io.Writer, onFrame func(inband.Kind, []byte)) (*framedPipe, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &framedPipe{writer: writer, secret: secret, ended: make(chan struct{})}
	go func() {
		defer reader.Close()
		readFrames(reader, []byte(inband.Mark(secret)), text, onFrame)
		close(p.ended)
		// A child in the background may still be writing, and must not block or die of it.
		_, _ = io.Copy(io.Discard, reader)
	}()
	return p, nil
}

// drain returns once all that has been written so far is passed on. Waiting for the
// end of the file instead would wait for every child that inherited the pipe.
func (p *framedPipe) drain() {
	_, _ = p.writer.Write(inband.Frame(p.secret, inband.End, nil))
	_ = p.writer.Close()
	<-p.ended
}

// readFrames reads until an End frame.
func readFrames(r io.Reader, mark []byte, text io.Writer, onFrame func(inband.Kind, []byte)) {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), maxFrameBytes)
	scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
		if n := pieceLength(data, mark); n > 0 {
			return n, data[:n], nil
		}
		return 0, nil, nil
	})
	for scanner.Scan() {
		frame, isFrame := bytes.CutPrefix(scanner.Bytes(), mark)
		frame, isWhole := bytes.CutSuffix(frame, []byte("\n"))
		switch {
		case !isFrame:
			_, _ = text.Write(scanner.Bytes())
		case !isWhole || len(frame) == 0: // its writer was killed
		case inband.Kind(frame[0]) == inband.End:
			return
		default:
			onFrame(inband.Kind(frame[0]), frame[1:])
		}
	}
	if scanner.Err() != nil {
		_, _ = io.WriteString(text, "\n"+scanner.Err().Error()+"\n")
	}
}

// pieceLength measures the frame, or the run of text, that data begins with. It is 0 if that is not yet known.
func pieceLength(data, mark []byte) int {
	if body, isFrame := bytes.CutPrefix(data, mark); isFrame {
		end := bytes.IndexByte(body, '\n') + 1
		if end == 0 {
			return 0
		}
		if next := bytes.Index(body[:end], mark); next >= 0 {
			end = next
		}
		return len(mark) + end
	}
	if next := bytes.Index(data, mark); next >= 0 {
		return next
	}
	// The end of the data may be the start of a mark.
	if last := bytes.LastIndexByte(data, mark[0]); last >= 0 && bytes.HasPrefix(mark, data[last:]) {
		return last
	}
	return len(data)
}
