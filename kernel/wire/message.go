// Package wire carries Jupyter's messages between a kernel and its clients, over ZeroMQ.
package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
)

// ProtocolVersion is of Jupyter's messaging specification.
const ProtocolVersion = "5.4"

const delimiter = "<IDS|MSG>"

// Connection is the file that Jupyter starts a kernel with.
type Connection struct {
	Transport     string `json:"transport"`
	IP            string `json:"ip"`
	Key           string `json:"key"`
	Scheme        string `json:"signature_scheme"`
	ShellPort     int    `json:"shell_port"`
	ControlPort   int    `json:"control_port"`
	StdinPort     int    `json:"stdin_port"`
	IOPubPort     int    `json:"iopub_port"`
	HeartbeatPort int    `json:"hb_port"`
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	var c Connection
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	switch {
	case err != nil:
		return c, fmt.Errorf("cannot read Jupyter's connection file: %w", err)
	case c.Transport != "tcp" && c.Transport != "ipc":
		return c, fmt.Errorf("%s: the transport is %q, not tcp or ipc", path, c.Transport)
	case c.Key != "" && c.Scheme != "hmac-sha256":
		return c, fmt.Errorf("%s: the signature scheme is %q, not hmac-sha256", path, c.Scheme)
	}
	return c, nil
}

// Address gives one of the ports in the terms of package net.
func (c Connection) Address(port int) (network, address string) {
	if c.Transport == "ipc" {
		return "unix", c.IP + "-" + strconv.Itoa(port)
	}
	if c.IP == "*" {
		c.IP = ""
	}
	return "tcp", net.JoinHostPort(c.IP, strconv.Itoa(port))
}

// Header identifies a message.
type Header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// Message is a message that was received, and whose signature is right.
type Message struct {
	Header
	ParentID string // of the message that it answers
	Content  json.RawMessage

	rawHeader []byte   // goes back unchanged as the parent of replies
	route     [][]byte // the frames before the delimiter
	from      *peer
}

// Codec signs and checks the messages of one session.
type Codec struct{ Key, Session string }

// Encode makes the frames of a new message. The parent may be nil.
func (c Codec) Encode(parent *Message, kind string, content any) (id string, frames [][]byte) {
	id = uuid.NewString()
	header := mustMarshal(Header{id, kind, c.Session, "gclab", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), ProtocolVersion})
	parts := [][]byte{header, []byte("{}"), []byte("{}"), mustMarshal(content)}
	if parent != nil {
		parts[1] = parent.rawHeader
	}
	return id, append([][]byte{[]byte(delimiter), c.sign(parts)}, parts...)
}

// Decode reads a message's frames.
func (c Codec) Decode(frames [][]byte) (*Message, error) {
	const parts = 4 // header, parent, metadata and content
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+2+parts {
		return nil, errors.New("it has too few frames")
	}
	signed := frames[at+2 : at+2+parts]
	if c.Key != "" && !hmac.Equal(frames[at+1], c.sign(signed)) {
		return nil, errors.New("its signature is wrong")
	}
	m := &Message{Content: signed[3], rawHeader: signed[0], route: frames[:at]}
	var parent Header
	err := errors.Join(json.Unmarshal(signed[0], &m.Header), json.Unmarshal(signed[1], &parent))
	if err != nil || m.Type == "" || !json.Valid(m.Content) {
		return nil, errors.New("it is not the JSON of a message")
	}
	m.ParentID = parent.ID
	return m, nil
}

func (c Codec) sign(parts [][]byte) []byte {
	if c.Key == "" {
		return nil
	}
	mac := hmac.New(sha256.New, []byte(c.Key))
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func mustMarshal(value any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // contents are strings, numbers, maps and slices
	}
	return data.Bytes()
}
