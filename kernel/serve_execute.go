package kernel

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/heaplab/gclab/charts"
	"github.com/heaplab/gclab/gclab/trace"
	"github.com/heaplab/gclab/kernel/wire"
)

// runAllGap is the longest pause expected between the requests of one Run All. A cell can
// fail before the next has arrived, and that one must still be aborted.
const runAllGap = 50 * time.Millisecond

type executeRequest struct {
	Code         string
	Silent       bool
	StoreHistory *bool `json:"store_history"`
	StopOnError  *bool `json:"stop_on_error"`
	AllowStdin   bool  `json:"allow_stdin"`
}

func trueByDefault(flag *bool) bool { return flag == nil || *flag }

func (s *server) execute(ctx context.Context, request *wire.Message, abort bool) (reply object, waiting []*wire.Message) {
	r, ok := content[executeRequest](request)
	if !ok {
		return nil, nil
	}
	if abort {
		return object{"status": "aborted", "execution_count": len(s.history)}, nil
	}
	if !r.Silent && trueByDefault(r.StoreHistory) {
		s.history = append(s.history, r.Code)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.interrupt = cancel
	s.mu.Unlock()

	out := &publisher{send: func(kind string, content object) {
		if !r.Silent {
			s.Publish(request, kind, content)
		}
	}}
	out.send("execute_input", object{"code": r.Code, "execution_count": len(s.history)})
	run := Request{Source: r.Code, Count: len(s.history), Emit: out.emit}
	if r.AllowStdin {
		run.Input = func(ctx context.Context) (string, error) { return s.askInput(ctx, request) }
	}
	reply = object{"user_expressions": object{}, "payload": []object{}}
	if failure := s.session.Execute(ctx, run); failure != nil {
		out.send("error", object{"ename": failure.Name, "evalue": failure.Value, "traceback": failure.Traceback})
		if reply = errorContent(failure); trueByDefault(r.StopOnError) && !r.Silent {
			waiting = s.takeWaiting()
		}
	}
	reply["execution_count"] = len(s.history)
	return reply, waiting
}

func errorContent(e *Error) object {
	return object{"status": "error", "ename": e.Name, "evalue": e.Value, "traceback": e.Traceback}
}

// takeWaiting empties the shell channel. It runs before the failure is
// replied to, so nothing that a client sends in answer is caught up in it.
func (s *server) takeWaiting() (waiting []*wire.Message) {
	for len(waiting) < cap(s.Shell) {
		select {
		case request := <-s.Shell:
			waiting = append(waiting, request)
		case <-time.After(runAllGap):
			return waiting
		}
	}
	return waiting
}

func (s *server) askInput(ctx context.Context, request *wire.Message) (string, error) {
	for len(s.Stdin) > 0 { // answers that came too late for an earlier cell
		<-s.Stdin
	}
	if !s.Ask(request, "input_request", object{"prompt": "", "password": false}) {
		return "", io.EOF
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case answer := <-s.Stdin:
		reply, _ := content[struct{ Value string }](answer)
		return reply.Value, nil
	}
}

// publisher turns one cell's outputs into messages.
type publisher struct {
	send       func(kind string, content object)
	sentBundle bool
}

func (p *publisher) emit(o Output) {
	display := func(data object) {
		p.send("display_data", object{"data": data, "metadata": object{}, "transient": object{}})
	}
	switch {
	case o.Figure != nil:
		if chart, err := p.render(*o.Figure); err != nil {
			p.emit(Output{Stream: stderr, Text: fmt.Sprintln("gclab:", err)})
		} else {
			display(object{"text/html": chart.HTML, "text/plain": chart.Text})
		}
	case o.Markdown != "":
		display(object{"text/markdown": o.Markdown, "text/plain": o.Markdown})
	default:
		p.send("stream", object{"name": o.Stream, "text": o.Text})
	}
}

// render sends ECharts once for each cell, since a cell's outputs come and go together.
func (p *publisher) render(figure trace.Figure) (chart charts.Output, err error) {
	defer func() {
		if problem := recover(); problem != nil { // a cell can send any figure, however inconsistent
			err = fmt.Errorf("cannot draw this figure: %v", problem)
		}
	}()
	if p.sentBundle {
		return charts.RenderBare(figure)
	}
	chart, err = charts.Render(figure)
	p.sentBundle = strings.Contains(chart.HTML, charts.Bundle())
	return chart, err
}
