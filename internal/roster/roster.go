// Package roster reads a class list as spreadsheets and learning platforms save it,
// and finds its students in the names of files.
package roster

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Limits, well above any real class.
const (
	maxSize     = 10 << 20
	maxStudents = 20_000
)

// Student is one row of a roster. Without a column of ids, the name is the ID.
type Student struct{ ID, Name, Email string }

// ReadFile reads the roster at path. Its errors name the path.
func ReadFile(path string) ([]Student, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	students, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return students, nil
}

// Read reads a roster, whatever its separator, and whatever stands above its header.
func Read(r io.Reader) ([]Student, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxSize:
		return nil, fmt.Errorf("a roster may be at most %d MB", maxSize>>20)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New(`this is not UTF-8 text; in your spreadsheet choose Save As, "CSV UTF-8"`)
	}
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)) + "\n"
	var best table
	for _, separator := range ",;\t|" {
		if t := findTable(parse(lines, separator)); len(t.columns) > len(best.columns) {
			best = t
		}
	}
	if len(best.columns) == 0 {
		return nil, errors.New(`no header row was found; head the column of ids "student" or "学号", and the column of names "name" or "姓名"`)
	}
	return best.students()
}

type row struct {
	line  int
	cells []string
}

func parse(text string, separator rune) []row {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	var rows []row
	for {
		// With lazy quotes and ragged rows allowed, the only error is the end of the text.
		cells, err := reader.Read()
		if err != nil {
			return rows
		}
		line, _ := reader.FieldPos(0)
		rows = append(rows, row{line, cells})
	}
}

// A table is the rows under a header.
type table struct {
	header  row
	columns map[string]int // by squashed heading, for the headings that mean something
	rows    []row
}

// The headings of each field, squashed, in order of preference. "Student" is an id,
// unless there is a better one: then, as in Canvas, it is the name.
var (
	idHeadings = []string{"studentid", "studentnumber", "studentno", "学号", "学生学号", "学工号", "学号工号", "學號",
		"idnumber", "sisuserid", "userid", "id", "username", "login", "用户名", "账号", "student"}
	nameHeadings  = []string{"name", "fullname", "studentname", "姓名", "学生姓名", "学生", "student"}
	firstHeadings = []string{"firstname", "givenname", "名"}
	lastHeadings  = []string{"lastname", "surname", "familyname", "姓"}
	emailHeadings = []string{"email", "emailaddress", "邮箱", "电子邮箱", "电子邮件"}
	allHeadings   = slices.Concat(idHeadings, nameHeadings, firstHeadings, lastHeadings, emailHeadings)
)

// findTable takes as the header the first row that has the most known headings.
func findTable(rows []row) table {
	var best table
	for i, r := range rows {
		columns := map[string]int{}
		for column, cell := range slices.Backward(r.cells) {
			if heading := squash(cell); slices.Contains(allHeadings, heading) {
				columns[heading] = column
			}
		}
		if len(columns) > len(best.columns) {
			best = table{r, columns, rows[i+1:]}
		}
	}
	return best
}

// column is the most preferred of the headed columns that hold anything, or -1.
func (t table) column(headings []string, except int) int {
	for _, heading := range headings {
		column, ok := t.columns[heading]
		if ok && column != except && slices.ContainsFunc(t.rows, func(r row) bool { return r.cell(column) != "" }) {
			return column
		}
	}
	return -1
}

// guarded is how spreadsheets protect leading zeros: ="007" or '007.
var guarded = regexp.MustCompile(`^(?:="(.*)"|'(\d+))$`)

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return guarded.ReplaceAllString(strings.Join(strings.Fields(r.cells[column]), " "), "$1$2")
}

// A spreadsheet takes a numeric id for a number, and saves it as it is displayed.
var (
	formatted = regexp.MustCompile(`^(\d{1,3}(?:[ ,.]\d{3})+|\d+)(?:[.,]00?)?$`)
	rounded   = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d+$`)
)

func plainID(id string) string {
	id = norm.NFKC.String(id)
	if number := formatted.FindStringSubmatch(id); number != nil {
		return squash(number[1])
	}
	return id
}

func (t table) students() ([]Student, error) {
	id := t.column(idHeadings, -1)
	name, email := t.column(nameHeadings, id), t.column(emailHeadings, -1)
	first, last := t.column(firstHeadings, -1), t.column(lastHeadings, -1)
	var students []Student
	lineOf := map[string]int{}
	for _, r := range t.rows {
		s := Student{ID: plainID(r.cell(id)), Email: r.cell(email)}
		s.Name = cmp.Or(r.cell(name), strings.TrimSpace(r.cell(first)+" "+r.cell(last)))
		if id < 0 {
			s.ID = cmp.Or(s.Name, s.Email)
		}
		switch {
		case squash(s.ID+s.Name+s.Email) == "" || slices.Equal(r.cells, t.header.cells) || s.Name == "Points Possible":
			continue // an empty or ruled row, the header again, or the extra header of a Canvas export
		case strings.HasSuffix(r.cells[len(r.cells)-1], "\n"):
			return nil, fmt.Errorf("line %d: a quotation mark is never closed", r.line)
		case s.ID == "":
			return nil, fmt.Errorf("line %d: %s has no %q", r.line, cmp.Or(s.Name, s.Email), t.header.cell(id))
		case rounded.MatchString(s.ID):
			return nil, fmt.Errorf("line %d: the spreadsheet has rounded an id to %s; format that column as text and save again", r.line, s.ID)
		case lineOf[s.Key()] != 0:
			return nil, fmt.Errorf("line %d: %q is already on line %d; each student needs an id of their own", r.line, s.ID, lineOf[s.Key()])
		case len(students) == maxStudents:
			return nil, fmt.Errorf("a roster may list at most %d students", maxStudents)
		}
		lineOf[s.Key()] = r.line
		students = append(students, s)
	}
	if len(students) == 0 {
		return nil, fmt.Errorf("there are no students under the header on line %d", t.header.line)
	}
	return students, nil
}
