package notebook_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/testenv"
)

// The sample was written by Jupyter's own nbformat.
func sample(t *testing.T) []byte {
	data, err := os.ReadFile("testdata/everything.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAFileComesBackAsJupyterWroteIt(t *testing.T) {
	clean := sample(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	for name, saved := range map[string][]byte{
		"clean":  clean,
		"BOM":    append([]byte("\uFEFF"), clean...),
		"CRLF":   bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n")),
		"UTF-16": utf16,
	} {
		nb, err := notebook.Parse(saved)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got, _ := nb.Marshal()
		if diff := cmp.Diff(string(clean), string(got)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	for input, want := range map[string]string{
		"":                         "empty",
		"<html>":                   "line 1",
		"{\n\"cells\": [\n<<<<<<<": "line 3",
		"{\n\"cells\": [":          "line 2",
		`{"nbformat": 4} {}`:       "after the end",
		`[1]`:                      "unexpected array",
		`{"name": "x"}`:            `no "nbformat"`,
		`{"nbformat": 3}`:          "format 3",
		`{"nbformat": 4, "cells": [{"cell_type": "heading"}]}`:                            `cell 1 has the unknown type "heading"`,
		`{"nbformat": 4, "cells": [{"cell_type": "code", "source": 7}]}`:                  "unexpected number",
		`{"nbformat": 4, "cells": [{"cell_type": "code", "outputs": [{}]}]}`:              "cell 1 has an output",
		`{"nbformat": 4, "metadata": ` + strings.Repeat(`{"a":`, 20000) + `1` + `}` + `}`: "depth",
	} {
		if _, err := notebook.Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want an error with %q", input, err, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestAnEndlessFileIsRefused(t *testing.T) {
	_, err := notebook.Read(io.MultiReader(strings.NewReader("{"), endless{}))
	if err == nil || !strings.Contains(err.Error(), "larger than 100 MB") {
		t.Errorf("got %v", err)
	}
}

func TestSourcesSurviveAndIDsAreUnique(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nb := notebook.New(rapid.SliceOf(rapid.Custom(func(t *rapid.T) notebook.Cell {
			return notebook.Cell{
				Type:   rapid.SampledFrom([]notebook.CellType{notebook.Code, notebook.Markdown, notebook.Raw}).Draw(t, "type"),
				ID:     rapid.SampledFrom([]string{"", "a", "cell-1", "cell-2", "not valid"}).Draw(t, "id"),
				Source: rapid.StringOf(rapid.RuneFrom([]rune("a\n\r\"<堆\u2028"))).Draw(t, "source"),
			}
		})).Draw(t, "cells")...)
		data, _ := nb.Marshal()
		back, err := notebook.Parse(data)
		if err != nil || len(back.Cells) != len(nb.Cells) {
			t.Fatalf("%v\n%s", err, data)
		}
		seen := map[string]bool{"": true, "not valid": true}
		for i, cell := range back.Cells {
			if cell.Source != nb.Cells[i].Source || seen[cell.ID] {
				t.Fatalf("cell %d came back as %+v", i, cell)
			}
			seen[cell.ID] = true
		}
	})
}

func TestJupyterAcceptsWhatIsWritten(t *testing.T) {
	python := testenv.Python(t, "nbformat")
	nb := notebook.New(notebook.Cell{Type: notebook.Markdown}, notebook.Cell{Type: notebook.Code, Outputs: []notebook.Output{
		{Type: notebook.Stream, Name: "stdout"}, {Type: notebook.DisplayData}, {Type: notebook.ExecuteResult}, {Type: notebook.Error},
	}})
	path := filepath.Join(t.TempDir(), "new.ipynb")
	if err := nb.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	const validate = "import json, sys, nbformat; nbformat.validate(json.load(open(sys.argv[1])))"
	if out, err := exec.Command(python, "-W", "error::FutureWarning", "-c", validate, path).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
