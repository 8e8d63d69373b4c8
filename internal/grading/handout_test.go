package grading

import (
	"strings"
	"testing"

	"github.com/heaplab/gclab/internal/assignment"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/roster"
)

func TestAHandoutHasNothingOfTheTeachers(t *testing.T) {
	nb := must(notebook.ReadFile(example + "master.ipynb"))(t)
	nb.Metadata["widgets"] = "SECRET"
	for i := range nb.Cells {
		nb.Cells[i].Metadata["note"] = "SECRET"
		nb.Cells[i].Outputs = []notebook.Output{{Type: notebook.Stream, Name: "stdout", Text: "SECRET"}}
	}
	nb.Cells = append(nb.Cells, notebook.Cell{
		Type: notebook.Markdown, Source: "Why?\r\n=== begin solution ===\r\nSECRET ![](attachment:a.png)\r\n=== end solution ===",
		Attachments: map[string]notebook.Bundle{"a.png": {"image/png": "SECRET"}},
	})
	handouts := must(load(t, nb).Handouts(t.Context(), []roster.Student{{ID: "a"}, {ID: "b"}}))(t)
	text := string(must(handouts[0].Marshal())(t))
	for _, private := range []string{"SECRET", "BEGIN", "For the teacher", "Include", "Nothing is in Old", "ExpectChoice", "-Xmn20m", "markFrom", `\"From\"`} {
		if strings.Contains(text, private) {
			t.Errorf("the handout has %q", private)
		}
	}
	if listing := handouts[0].Cells[3].Source; !strings.Contains(listing, "lab.Graph") || listing == handouts[1].Cells[3].Source {
		t.Errorf("two students are both asked about %s", listing)
	}

	// Run All must get to the end, and each prediction must ask what the text above it does.
	session := newSession(t)
	for i, cell := range handouts[0].Cells {
		if cell.Type != notebook.Code {
			continue
		}
		outputs := must(session.Run(t.Context(), cell.Source))(t)
		if strings.Contains(cell.Source, "exercise.Predict") && !strings.Contains(handouts[0].Cells[i-1].Source, outputs[0].Figure.Notice.Code) {
			t.Errorf("%s asks about\n%s", cell.Source, outputs[0].Figure.Notice.Code)
		}
	}
}

func TestFaultyMastersAreRefused(t *testing.T) {
	own := func(fields string) string {
		return "var own = exercise.Define(exercise.Exercise{ID: \"own\", " + fields + "})"
	}
	const asked = `exercise.Predict("own", "1")`
	for want, cells := range map[string][]string{
		"has no exercises":                       {"fmt.Println()"},
		`cell 1: "nope" is not a built-in`:       {including("nope")},
		"is replaced whole":                      {including("one-cut") + "\nfmt.Println()"},
		"twice":                                  {including("one-cut"), entry("one-cut").Solved},
		"must be a number above 0":               {"// points: two\n" + entry("one-cut").Solved},
		"line 1: BEGIN SOLUTION has no END":      {"// BEGIN SOLUTION\nx := 1"},
		"line 3: END HIDDEN has no BEGIN":        {"// BEGIN HIDEN\nx := 1\n// END HIDDEN"},
		"alone on its line":                      {"x := 1 // begin solution"},
		"itself between markers":                 {"// BEGIN SOLUTION\n" + entry("one-cut").Solved + "\n// END SOLUTION"},
		"no such exercise":                       {asked},
		"do not compile:\ncell 2:1":              {asked, own("Ask: 3")},
		"answered with exercise.Implement":       {own("Contract: exercise.Marking"), asked},
		`cell 1, "who-survives": your own`:       {`exercise.Predict("who-survives", "Z")`},
		`cell 2, "write-mark": your own`:         {including("one-cut"), entry("write-mark").Stub},
		"no answer could pass":                   {own("Ask: func(q *exercise.Question) {}"), asked},
		"already solved":                         {entry("one-cut").Solved},
		"\"own\": students would get it already": {own("Ask: func(q *exercise.Question) { q.ExpectNumber(1) }"), "const one = \"1\"\nexercise.Predict(\"own\", one)"},
		"fails before they have touched it": {"func from() string {\n// BEGIN SOLUTION\nreturn \"B\"\n// END SOLUTION\n}\n" +
			strings.Replace(entry("one-cut").Solved, `"B"`, "from()", 1)},
		"poses another problem": {own("Ask: func(q *exercise.Question) {\n// BEGIN HIDDEN\nq.ExpectNumber(q.Between(1, 1))\n// END HIDDEN\nq.Ask(\"%d\", q.Between(0, 1e9)) }"), asked},
	} {
		t.Run(want, func(t *testing.T) {
			master, err := assignment.Load(t.Context(), notebookOf(cells...))
			if err == nil {
				defer master.Close()
				err = VerifySolutions(t.Context(), master)
			}
			if err == nil {
				_, err = master.Handouts(t.Context(), []roster.Student{{ID: "a"}})
			}
			if err == nil {
				err = VerifyHandout(t.Context(), master)
			}
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
