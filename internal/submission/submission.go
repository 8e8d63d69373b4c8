// Package submission reads what students handed in: a folder or a zip, with further zips inside.
//
// Nothing is unpacked to disk, so a path in a zip is only ever text.
package submission

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/heaplab/gclab/internal/notebook"
)

// File is one file that was handed in.
type File struct {
	Path     string   // with slashes, through any zips
	Cells    []string // the source of each cell; "" for those that are not code
	IssuedTo string   // the student whom the notebook itself names, which proves nothing
	Err      error    // why there are no cells
}

// ErrNotNotebook marks a file of another kind, such as a PDF.
var ErrNotNotebook = errors.New("it is not a notebook (.ipynb)")

// An allowance bounds what one zip may hold, the zips inside it included.
type allowance struct {
	files int
	bytes uint64
}

// Limits, well above what a real class hands in.
var (
	classAllowance   = allowance{files: 50_000, bytes: 16 << 30}
	studentAllowance = allowance{files: 2_000, bytes: 500 << 20}
)

const (
	maxNesting = 3
	maxPath    = 1000
	maxCode    = 256 << 10
	// maxValues bounds the memory that parsing takes, which the size of a file alone does not.
	maxValues = 2_000_000
)

// Collect reads every file in a folder or zip, or one notebook, in the order of their paths.
// A file that cannot be read is returned with its error.
func Collect(root string) ([]*File, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	c := &collector{}
	c.parsers.SetLimit(runtime.GOMAXPROCS(0))
	switch {
	case info.IsDir():
		err = c.folder(root)
	case isNotebook(root):
		c.onDisk(root, filepath.Base(root))
	default:
		if err = c.zipOnDisk(root, "", classAllowance); err != nil {
			err = fmt.Errorf("%s: %w", root, err)
		}
	}
	_ = c.parsers.Wait()
	slices.SortStableFunc(c.files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	return c.files, err
}

type collector struct {
	files   []*File
	parsers errgroup.Group
}

func (c *collector) add(path string, err error) *File {
	if len(path) > maxPath {
		path, err = path[:maxPath], fmt.Errorf("its path is longer than %d bytes", maxPath)
	}
	file := &File{Path: strings.ToValidUTF8(path, "\uFFFD"), Err: err}
	c.files = append(c.files, file)
	return file
}

func (c *collector) folder(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == ".":
			return err
		case isClutter(path) && entry.IsDir():
			return fs.SkipDir
		case isClutter(path):
		case err != nil:
			c.add(path, err)
		case entry.Type().IsRegular():
			c.onDisk(filepath.Join(root, path), path)
		case !entry.IsDir():
			c.add(path, errors.New("it is a link or a device, which is never followed"))
		}
		return nil
	})
}

func (c *collector) onDisk(location, path string) {
	if !isZip(path) {
		c.file(path, func() (io.ReadCloser, error) { return os.Open(location) })
	} else if err := c.zipOnDisk(location, path+"/", studentAllowance); err != nil {
		c.add(path, err)
	}
}

func (c *collector) zipOnDisk(location, prefix string, left allowance) error {
	archive, err := zip.OpenReader(location)
	if err != nil {
		return err
	}
	defer archive.Close()
	return c.zip(&archive.Reader, prefix, &left, 1)
}

// zip relies on archive/zip, which fails a read that goes past an entry's declared size.
func (c *collector) zip(archive *zip.Reader, prefix string, left *allowance, depth int) error {
	for _, entry := range archive.File {
		if left.files == 0 || entry.UncompressedSize64 > left.bytes {
			return errors.New("the zip holds too many files or unpacks to too much; unpack what is needed into a folder")
		}
		left.files--
		left.bytes -= entry.UncompressedSize64
	}
	for _, entry := range archive.File {
		path := prefix + strings.TrimLeft(strings.ReplaceAll(entry.Name, `\`, "/"), "/")
		switch {
		case isClutter(path) || strings.HasSuffix(path, "/"):
		case !isZip(path):
			c.file(path, entry.Open)
		case prefix == "":
			// Each student's zip has its own allowance, so that one cannot use up another's.
			own := studentAllowance
			c.innerZip(entry, path, &own, depth+1)
		default:
			c.innerZip(entry, path, left, depth+1)
		}
	}
	return nil
}

func (c *collector) innerZip(entry *zip.File, path string, left *allowance, depth int) {
	if depth > maxNesting {
		c.add(path, fmt.Errorf("zips may be nested at most %d deep", maxNesting))
		return
	}
	data, err := readBounded(entry.Open)
	var archive *zip.Reader
	if err == nil {
		archive, err = zip.NewReader(bytes.NewReader(data), int64(len(data)))
	}
	if err == nil {
		err = c.zip(archive, path+"/", left, depth)
	}
	if err != nil {
		c.add(path, err)
	}
}

func (c *collector) file(path string, open func() (io.ReadCloser, error)) {
	if !isNotebook(path) {
		c.add(path, ErrNotNotebook)
		return
	}
	data, err := readBounded(open)
	if file := c.add(path, err); file.Err == nil {
		c.parsers.Go(func() error {
			file.Err = file.parse(data)
			return nil
		})
	}
}

func readBounded(open func() (io.ReadCloser, error)) ([]byte, error) {
	reader, err := open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data, err := io.ReadAll(io.LimitReader(reader, notebook.MaxSize+1))
	if len(data) > notebook.MaxSize {
		return nil, fmt.Errorf("it is larger than %d MB", notebook.MaxSize>>20)
	}
	return data, err
}

func (f *File) parse(data []byte) error {
	if bytes.Count(data, []byte(",")) > maxValues {
		return fmt.Errorf("it holds more than %d values", maxValues)
	}
	nb, err := notebook.Parse(data)
	if err != nil {
		return err
	}
	cells := Code(nb)
	if len(cells)+len(strings.Join(cells, "")) > maxCode {
		return fmt.Errorf("it holds more than %d KB of code", maxCode>>10)
	}
	f.Cells = cells
	if stamp, ok := nb.Metadata[stampKey].(map[string]any); ok {
		f.IssuedTo, _ = stamp["student"].(string)
	}
	return nil
}

const stampKey = "gclab"

// Stamp notes in a notebook whom it is issued to, in case its file is renamed.
func Stamp(nb *notebook.Notebook, student string) {
	nb.Metadata[stampKey] = map[string]any{"student": student}
}

// Code is the source of each cell of a notebook, and "" for those that are not code.
func Code(nb *notebook.Notebook) []string {
	cells := make([]string, len(nb.Cells))
	for i, cell := range nb.Cells {
		if cell.Type == notebook.Code {
			cells[i] = cell.Source
		}
	}
	return cells
}

// isNotebook allows for the endings that browsers add to a download.
func isNotebook(path string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".txt"), ".json")
	return strings.HasSuffix(name, ".ipynb")
}

func isZip(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".zip") }

// isClutter reports whether a path is one that Jupyter or an operating system left behind.
func isClutter(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
		return strings.HasPrefix(part, "._") ||
			slices.Contains([]string{".ipynb_checkpoints", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}, part)
	})
}
