package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	handshakeTimeout = 30 * time.Second
	maxMessageBytes  = 32 << 20  // that a client may send
	maxBacklogBytes  = 128 << 20 // that a client may leave unread before it is dropped
)

// peer is one client of one socket.
type peer struct {
	conn     *zmq4.Conn
	stream   *stream
	identity string

	mu      sync.Mutex
	queue   [][][]byte
	backlog int
	idle    chan struct{} // closed when the queue has been written; nil if it is not being written
}

func greet(conn net.Conn, kind zmq4.SocketType) (*peer, error) {
	const greetingBytes = 64
	s := &stream{Conn: conn, in: bufio.NewReader(conn), unread: greetingBytes}
	_ = conn.SetDeadline(time.Now().Add(handshakeTimeout))
	zconn, err := zmq4.Open(s, null.Security(), kind, nil, true, nil)
	if err != nil {
		return nil, err
	}
	return &peer{conn: zconn, stream: s, identity: zconn.Peer.Meta["Identity"]}, conn.SetDeadline(time.Time{})
}

func (p *peer) receiveAll(receive func(*peer, [][]byte)) {
	for {
		message, err := p.conn.RecvMsg()
		if err != nil {
			return
		}
		if message.Type != zmq4.CmdMsg {
			receive(p, message.Frames)
		}
	}
}

// send never waits for the client.
func (p *peer) send(frames [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backlog += size(frames); p.backlog > maxBacklogBytes {
		_ = p.conn.Close() // ZeroMQ clients connect again
		return
	}
	p.queue = append(p.queue, frames)
	if p.idle == nil {
		p.idle = make(chan struct{})
		go p.writeQueue()
	}
}

func (p *peer) writeQueue() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) > 0 {
		batch := p.queue
		p.queue = nil
		p.mu.Unlock()
		written := 0
		for _, frames := range batch {
			_ = p.conn.SendMsg(zmq4.NewMsgFrom(frames...)) // the reader notices a broken connection
			written += size(frames)
		}
		p.mu.Lock()
		p.backlog -= written
	}
	close(p.idle)
	p.idle = nil
}

func (p *peer) closeBy(deadline time.Time) {
	_ = p.stream.SetWriteDeadline(deadline)
	p.mu.Lock()
	idle := p.idle
	p.mu.Unlock()
	if idle != nil {
		<-idle
	}
	_ = p.conn.Close()
}

func size(frames [][]byte) (total int) {
	for _, frame := range frames {
		total += len(frame)
	}
	return total
}

// stream refuses an oversized message. zmq4 would allocate whatever length a frame
// claims, so a stray connection from any program could end the kernel.
type stream struct {
	net.Conn
	in      *bufio.Reader
	unread  uint64 // of the current frame
	message uint64 // the size of the current message so far
}

func (s *stream) Read(p []byte) (int, error) {
	if s.unread == 0 {
		if err := s.peekFrame(); err != nil {
			return 0, err
		}
	}
	n, err := s.in.Read(p[:min(uint64(len(p)), s.unread)])
	s.unread -= uint64(n)
	return n, err
}

// peekFrame reads ahead over a frame's header, as ZMTP 3 lays it out: flags, and a length of 1 or 8 bytes.
func (s *stream) peekFrame() error {
	const more, long, overhead = 1, 2, 32
	header, err := s.in.Peek(2)
	if err == nil && header[0]&long != 0 {
		header, err = s.in.Peek(9)
	}
	if err != nil {
		return err
	}
	length := uint64(header[1])
	if header[0]&long != 0 {
		length = binary.BigEndian.Uint64(header[1:])
	}
	if s.message += length + overhead; length > maxMessageBytes || s.message > maxMessageBytes {
		return errors.New("message is too large")
	}
	if s.unread = uint64(len(header)) + length; header[0]&more == 0 {
		s.message = 0
	}
	return nil
}
