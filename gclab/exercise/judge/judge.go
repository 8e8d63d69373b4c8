// Package judge is the program that "gclab grade" builds from a teacher's notebook.
// It holds the teacher's definitions, hidden checks included, and sees an answer only as data.
package judge

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/heaplab/gclab/gclab"
	"github.com/heaplab/gclab/gclab/exercise"
)

// Request asks about one variant of one exercise.
type Request struct {
	ID      string
	Variant uint64
	// Answer is a prediction, flags, or a [gclab.Program] as text. Without one, the exercise is only described.
	Answer *string
}

// Description is what can be known of an exercise outside the judge.
type Description struct {
	Kind        exercise.Kind
	Title       string
	Explanation string
	Question    string // of a prediction
	Listing     string // of a prediction
	Start       string // the program that a construction or tuning starts from
	Contract    exercise.Contract
	Seed        uint64
}

// Reply has a Verdict if the request had an answer, and otherwise a Description.
type Reply struct {
	Description
	Verdict exercise.Verdict
}

// Serve answers the requests on standard input. The replies are the last line of
// standard output, whatever the teacher's code has printed before.
func Serve() {
	var requests []Request
	if err := json.NewDecoder(os.Stdin).Decode(&requests); err != nil {
		panic(err)
	}
	replies := make([]Reply, len(requests))
	for i, request := range requests {
		if e := exercise.Find(request.ID); request.Answer == nil {
			replies[i].Description = describe(e, request.Variant)
		} else {
			replies[i].Verdict = judge(e, request.Variant, *request.Answer)
		}
	}
	data, err := json.Marshal(replies)
	if err != nil {
		panic(err)
	}
	fmt.Printf("\n%s", data)
}

func describe(e exercise.Exercise, variant uint64) Description {
	d := Description{Kind: e.Kind(), Title: e.Title, Explanation: e.Explanation, Contract: e.Contract, Seed: e.Seed}
	if e.Ask != nil {
		q := e.Pose(variant)
		d.Question, d.Listing = q.Text, q.Listing
	}
	if e.Lab != nil {
		// Source lines are left out: they depend on which cells a program was built from.
		program := e.Lab().Program()
		for i := range program.Ops {
			program.Ops[i].Statement = ""
		}
		text, _ := program.MarshalText()
		d.Start = string(text)
	}
	return d
}

func judge(e exercise.Exercise, variant uint64, answer string) (v exercise.Verdict) {
	switch e.Kind() {
	case exercise.Prediction:
		v = e.JudgePrediction(variant, answer)
	case exercise.Tuning:
		v = e.JudgeTuning(answer)
	default:
		var program gclab.Program
		if program.UnmarshalText([]byte(answer)) != nil {
			program = gclab.Program{} // only a forgery is unreadable, and it counts as no answer
		}
		v = e.JudgeConstruction(program)
	}
	if v.Outcome != exercise.Wrong {
		v.Figure.Trace = nil // feedback draws only mistakes
	}
	return v
}
