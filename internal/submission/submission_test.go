package submission

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const good = `{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "hi"}, {"cell_type": "code", "source": "x"}]}`

func zipped(t *testing.T, files map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range files {
		entry, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = entry.Write([]byte(content))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// claiming is a zip whose one entry says that it unpacks to size bytes.
func claiming(t *testing.T, size uint64) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	entry, err := archive.CreateRaw(&zip.FileHeader{Name: "hw.ipynb", UncompressedSize64: size, CompressedSize64: uint64(len(good))})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = entry.Write([]byte(good))
	_ = archive.Close()
	return out.String()
}

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// expect compares each file's code, or the start of its error, with want.
func expect(t *testing.T, root string, want map[string]string) {
	t.Helper()
	files, err := Collect(root)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, file := range files {
		got[file.Path] = strings.Join(file.Cells, "|")
		if file.Err != nil {
			got[file.Path] = file.Err.Error()[:min(len(file.Err.Error()), max(len(want[file.Path]), 1))]
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFolderAndItsZipReadAlike(t *testing.T) {
	files := map[string]string{
		"ada/hw.ipynb":  good,
		"bob.IPYNB.txt": good,
		"张三.zip":        zipped(t, map[string]string{`作业\hw.ipynb`: good, "__MACOSX/._hw.ipynb": "junk"}),
		"cy.ipynb":      good[:30],
		"dee.pdf":       "%PDF",
		"eve.zip":       "not a zip",
		"ada/.ipynb_checkpoints/hw-checkpoint.ipynb": good,
	}
	want := map[string]string{
		"ada/hw.ipynb": "|x", "bob.IPYNB.txt": "|x", "张三.zip/作业/hw.ipynb": "|x",
		"cy.ipynb": "not a notebook", "dee.pdf": "it is not a notebook", "eve.zip": "zip: not a valid",
	}
	folder := t.TempDir()
	for name, content := range files {
		write(t, folder, name, content)
	}
	expect(t, folder, want)
	expect(t, write(t, t.TempDir(), "all.zip", zipped(t, files)), want)
}

func TestPathsInAZipAreOnlyText(t *testing.T) {
	outer := t.TempDir()
	long := strings.Repeat("a", 2000) + ".ipynb"
	expect(t, write(t, outer, "in/all.zip", zipped(t, map[string]string{"../out.ipynb": good, long: good})),
		map[string]string{"../out.ipynb": "|x", long[:maxPath]: "its path is longer"})
	if entries, _ := os.ReadDir(outer); len(entries) != 1 {
		t.Errorf("reading a zip wrote files: %v", entries)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	folder := t.TempDir()
	if err := os.Symlink(write(t, t.TempDir(), "master.ipynb", good), filepath.Join(folder, "ada.ipynb")); err != nil {
		t.Fatal(err)
	}
	expect(t, folder, map[string]string{"ada.ipynb": "it is a link"})
}

func TestOneOversizedSubmissionCostsOnlyItself(t *testing.T) {
	crowd := map[string]string{}
	for i := range studentAllowance.files + 1 {
		crowd[fmt.Sprint(i, ".ipynb")] = ""
	}
	deep := zipped(t, map[string]string{"b.zip": zipped(t, map[string]string{"c.zip": zipped(t, nil)})})
	expect(t, write(t, t.TempDir(), "all.zip", zipped(t, map[string]string{
		"ada.ipynb":    good,
		"huge.zip":     claiming(t, 1<<40),
		"liar.zip":     claiming(t, 5),
		"crowd.zip":    zipped(t, crowd),
		"a.zip":        deep,
		"values.ipynb": `{"nbformat": 4, "cells": [` + strings.Repeat("{},", maxValues) + `{}]}`,
		"code.ipynb":   strings.Replace(good, `"x"`, `"`+strings.Repeat("x", maxCode)+`"`, 1),
	})), map[string]string{
		"ada.ipynb": "|x", "huge.zip": "the zip holds too", "liar.zip/hw.ipynb": "zip: not a valid", "crowd.zip": "the zip holds too",
		"a.zip/b.zip/c.zip": "zips may be nested", "values.ipynb": "it holds more than 2000000", "code.ipynb": "it holds more than 256 KB",
	})
}

func TestAnOversizedExportIsRefused(t *testing.T) {
	if _, err := Collect(write(t, t.TempDir(), "all.zip", claiming(t, 1<<40))); err == nil || !strings.Contains(err.Error(), "all.zip: the zip holds too") {
		t.Errorf("got %v", err)
	}
}
