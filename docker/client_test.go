//go:build deployment

// The tests tagged "deployment" need root and a private network, which the test-image and test-class scripts beside them set up.
package docker_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/testenv"
)

type object = map[string]any

// api speaks to a Jupyter server or a hub as the page in a browser does.
type api struct{ base, token string }

func (a api) header() http.Header { return http.Header{"Authorization": {"token " + a.token}} }

func (a api) call(method, path string, body, reply any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, a.base+"api/"+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header = a.header()
	return send(http.DefaultClient, request, reply)
}

func send(client *http.Client, request *http.Request, reply any) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		return fmt.Errorf("%s: %s: %.200s", request.URL.Path, response.Status, data)
	}
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(data, reply)
}

// lesson is a notebook with a running kernel.
type lesson struct {
	cells   []string
	session string
	socket  *websocket.Conn
}

// open reads a notebook from the server and starts its kernel.
func (a api) open(ctx context.Context, path string) (*lesson, error) {
	var file struct{ Content json.RawMessage }
	if err := a.call(http.MethodGet, "contents/"+path, nil, &file); err != nil {
		return nil, err
	}
	nb, err := notebook.Parse(file.Content)
	if err != nil {
		return nil, err
	}
	l := &lesson{}
	for _, cell := range nb.Cells {
		if cell.Type == notebook.Code {
			l.cells = append(l.cells, cell.Source)
		}
	}
	var session struct {
		ID     string
		Kernel struct{ ID string }
	}
	if err := a.call(http.MethodPost, "sessions", object{"path": path, "type": "notebook", "kernel": object{"name": "gclab"}}, &session); err != nil {
		return nil, err
	}
	l.session = session.ID
	//nolint:bodyclose // the connection owns the response
	l.socket, _, err = websocket.Dial(ctx, a.base+"api/kernels/"+session.Kernel.ID+"/channels", &websocket.DialOptions{HTTPHeader: a.header()})
	if err != nil {
		return nil, err
	}
	l.socket.SetReadLimit(notebook.MaxSize)
	return l, nil
}

// result is what one cell did.
type result struct {
	took time.Duration // from the request until the kernel was idle
	text string
}

func (l *lesson) run(ctx context.Context, code string) (result, error) {
	ctx, cancel := context.WithTimeout(ctx, testenv.Patience)
	defer cancel()
	var r result
	id, start := rand.Text(), time.Now()
	err := wsjson.Write(ctx, l.socket, object{
		"channel":       "shell",
		"header":        object{"msg_id": id, "msg_type": "execute_request", "session": "test", "username": "", "version": "5.3"},
		"parent_header": object{}, "metadata": object{},
		"content": object{"code": code, "silent": false, "store_history": true},
	})
	for err == nil {
		var message struct {
			Type   string `json:"msg_type"`
			Parent struct {
				ID string `json:"msg_id"`
			} `json:"parent_header"`
			Content struct {
				Text, EValue string
				Data         notebook.Bundle
				State        string `json:"execution_state"`
			}
		}
		if err = wsjson.Read(ctx, l.socket, &message); err != nil || message.Parent.ID != id {
			continue
		}
		content := message.Content
		r.text += content.Text + content.Data.Text("text/plain")
		if message.Type == "error" {
			err = fmt.Errorf("%s\nin the cell\n%s", content.EValue, code)
		}
		if content.State == "idle" {
			r.took = time.Since(start)
			break
		}
	}
	return r, err
}
