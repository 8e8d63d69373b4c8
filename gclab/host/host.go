// Package host is all that the library knows of the program around it: the gclab
// kernel, GoNB or a plain terminal.
//
// The gclab kernel builds cells with the tag "gclabkernel". Such a cell only sends
// its figures to the kernel, which draws them, and so it links quickly. Without
// the tag, a program draws its own figures.
package host

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/heaplab/gclab/gclab/trace"
)

// FolderVariable names the folder that a kernel keeps for as long as it lives. Both kernels set it.
const FolderVariable = "GONB_TMP_DIR"

// CellsFolder is where, inside that folder, the gclab kernel keeps the text of each cell.
const CellsFolder = "cells"

// Show displays a figure: as a chart in a notebook, and as text anywhere else.
func Show(figure trace.Figure) { show(figure) }

var sources struct {
	sync.Mutex
	lines map[string][]string
}

// SourceLine is the text of a line that [runtime.Caller] named, or "" if it cannot be read.
func SourceLine(file string, line int) string {
	sources.Lock()
	defer sources.Unlock()
	lines, ok := sources.lines[file]
	if !ok {
		text, _ := os.ReadFile(sourcePath(file))
		lines = strings.Split(string(text), "\n")
		if sources.lines == nil {
			sources.lines = map[string][]string{}
		}
		sources.lines[file] = lines
	}
	if line < 1 || line > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[line-1])
}

// sourcePath finds a file. Those of the gclab kernel's cells have no folder and no extension.
func sourcePath(file string) string {
	if filepath.Ext(file) == "" {
		return filepath.Join(os.Getenv(FolderVariable), CellsFolder, filepath.Base(file))
	}
	return file
}

// SaveDir is the folder for saved labs, which belongs to one notebook's kernel.
// Outside a notebook it is "", and saves last as long as the program.
func SaveDir() string {
	folder := os.Getenv(FolderVariable)
	if folder == "" {
		return ""
	}
	dir := filepath.Join(folder, "saves")
	_ = os.Mkdir(dir, 0o700) // if this fails, so will the save, and it says why
	return dir
}
