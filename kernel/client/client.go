// Package client starts any Jupyter kernel and talks to it over real sockets,
// for "gclab doctor", the benchmark and the tests.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"

	"github.com/heaplab/gclab/kernel/wire"
)

// Kernel is a running kernel.
type Kernel struct {
	Process               *os.Process
	Connection            wire.Connection
	Codec                 wire.Codec
	Shell, Control, Stdin zmq4.Socket

	alive context.Context // ends when the process does
	dir   string

	mu       sync.Mutex
	received map[string][]*wire.Message // by the id of their parent
	arrived  chan struct{}              // closed and replaced at each message
}

// Start runs a kernel with the given environment and transport ("tcp" or "ipc"), and returns once it answers.
func Start(ctx context.Context, spec wire.Spec, env []string, transport string) (*Kernel, error) {
	dir, err := os.MkdirTemp("", "gclab-client-")
	if err != nil {
		return nil, err
	}
	k := &Kernel{dir: dir, received: map[string][]*wire.Message{}, arrived: make(chan struct{})}
	if err := k.launch(spec, env, transport); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if err := k.connect(ctx); err != nil {
		k.Close()
		return nil, err
	}
	return k, nil
}

func (k *Kernel) launch(spec wire.Spec, env []string, transport string) (err error) {
	if k.Connection, err = newConnection(transport, k.dir); err != nil {
		return err
	}
	k.Codec = wire.Codec{Key: k.Connection.Key, Session: uuid.NewString()}
	file := filepath.Join(k.dir, "kernel-"+k.Codec.Session+".json")
	data, _ := json.Marshal(k.Connection)
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return err
	}
	argv := slices.Clone(spec.Argv)
	for i, arg := range argv {
		argv[i] = strings.ReplaceAll(arg, "{connection_file}", file)
	}
	var output strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = k.dir, &output, &output, time.Second
	cmd.Env = slices.Clone(env)
	for name, value := range spec.Env {
		cmd.Env = append(cmd.Env, name+"="+os.ExpandEnv(value))
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	alive, died := context.WithCancelCause(context.Background())
	k.Process, k.alive = cmd.Process, alive
	go func() {
		_ = cmd.Wait()
		died(fmt.Errorf("the kernel ended with %v: %s", cmd.ProcessState, strings.TrimSpace(output.String())))
	}()
	return nil
}

func newConnection(transport, dir string) (wire.Connection, error) {
	c := wire.Connection{Transport: transport, IP: "127.0.0.1", Key: uuid.NewString(), Scheme: "hmac-sha256"}
	for i, port := range []*int{&c.ShellPort, &c.ControlPort, &c.StdinPort, &c.IOPubPort, &c.HeartbeatPort} {
		if transport == "ipc" {
			c.IP, *port = filepath.Join(dir, "ipc"), i+1
			continue
		}
		listener, err := net.Listen("tcp", c.IP+":0")
		if err != nil {
			return c, err
		}
		defer listener.Close()
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return c, nil
}

// Dial connects one more socket to a port of the kernel. It is closed when the kernel ends.
func (k *Kernel) Dial(ctx context.Context, newSocket func(context.Context, ...zmq4.Option) zmq4.Socket, port int) (zmq4.Socket, error) {
	_, address := k.Connection.Address(port)
	for {
		socket := newSocket(context.Background(), zmq4.WithID(zmq4.SocketIdentity(k.Codec.Session)),
			zmq4.WithDialerMaxRetries(0), zmq4.WithLogger(log.New(io.Discard, "", 0)))
		if socket.Dial(k.Connection.Transport+"://"+address) == nil {
			context.AfterFunc(k.alive, func() { time.AfterFunc(lastWords, func() { _ = socket.Close() }) })
			return socket, nil
		}
		_ = socket.Close()
		if err := errors.Join(context.Cause(ctx), context.Cause(k.alive)); err != nil {
			return nil, err
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func (k *Kernel) connect(ctx context.Context) error {
	iopub, err := k.Dial(ctx, zmq4.NewSub, k.Connection.IOPubPort)
	if err != nil {
		return err
	}
	if err := iopub.SetOption(zmq4.OptionSubscribe, ""); err != nil {
		return err
	}
	go k.receive(iopub)
	for port, socket := range map[int]*zmq4.Socket{
		k.Connection.ShellPort: &k.Shell, k.Connection.ControlPort: &k.Control, k.Connection.StdinPort: &k.Stdin,
	} {
		if *socket, err = k.Dial(ctx, zmq4.NewDealer, port); err != nil {
			return err
		}
		go k.receive(*socket)
	}
	// A subscriber misses what is published before it is known, so ask until a whole answer comes.
	for {
		attempt, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		_, err := k.Await(attempt, k.Send(k.Shell, "kernel_info_request", struct{}{}))
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return err
		}
	}
}

// Exited is closed when the kernel's process has ended.
func (k *Kernel) Exited() <-chan struct{} { return k.alive.Done() }

// Close asks the kernel to shut down, and kills it if it does not.
func (k *Kernel) Close() {
	if k.Control != nil && k.alive.Err() == nil {
		k.Send(k.Control, "shutdown_request", map[string]bool{"restart": false})
	}
	select {
	case <-k.Exited():
	case <-time.After(5 * time.Second):
		_ = k.Process.Kill()
		<-k.Exited()
	}
	_ = os.RemoveAll(k.dir)
}
