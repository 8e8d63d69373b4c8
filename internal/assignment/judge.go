package assignment

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/gclab/exercise/judge"
	"github.com/heaplab/gclab/internal/sandbox"
)

// Judge is the teacher's definitions, built into a program. It is safe for concurrent use.
//
// Each answer gets a process of its own, so that none can affect the next.
type Judge struct {
	program  string
	workshop *sandbox.Workshop
}

func (m *Master) newJudge(ctx context.Context, code *Code) (*Judge, error) {
	j := &Judge{workshop: m.workshop}
	program, err := code.judgeProgram(m.workshop.Resolve)
	if err == nil {
		j.program, err = m.workshop.BuildTrusted(ctx, program)
	}
	if err != nil {
		located, _ := code.Locate(err.Error(), 0)
		return nil, fmt.Errorf("the definitions do not compile:\n%s", located)
	}
	return j, nil
}

// Verdict judges a prediction, flags, or the program of a construction.
func (j *Judge) Verdict(ctx context.Context, task Task, variant uint64, answer string) (exercise.Verdict, error) {
	replies, err := j.ask(ctx, []judge.Request{{ID: task.ID, Variant: variant, Answer: &answer}})
	if err != nil {
		return exercise.Verdict{}, err
	}
	return replies[0].Verdict, nil
}

func (j *Judge) describe(ctx context.Context, task Task, variants ...uint64) (descriptions []judge.Description, err error) {
	var requests []judge.Request
	for _, variant := range variants {
		requests = append(requests, judge.Request{ID: task.ID, Variant: variant})
	}
	replies, err := j.ask(ctx, requests)
	for _, reply := range replies {
		descriptions = append(descriptions, reply.Description)
	}
	return descriptions, err
}

func (j *Judge) ask(ctx context.Context, requests []judge.Request) (replies []judge.Reply, err error) {
	input, err := json.Marshal(requests)
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(j.program)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	if err := j.workshop.RunLimited(ctx, cmd); err != nil {
		if _, cause, panicked := strings.Cut(stderr.String(), "panic: "); panicked {
			cause, _, _ = strings.Cut(cause, "\n\n")
			return nil, errors.New(cause)
		}
		return nil, err
	}
	lastLine := stdout.Bytes()[bytes.LastIndexByte(stdout.Bytes(), '\n')+1:]
	if err := json.Unmarshal(lastLine, &replies); err != nil || len(replies) != len(requests) {
		return nil, errors.New("the exercise's own code ended the program")
	}
	return replies, nil
}
