package grading

import (
	"bytes"
	"encoding/csv"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Sheet is the class's marks as CSV, with the byte order mark that tells Excel it is UTF-8.
// A student who was not graded has empty marks, never zeros.
func (c *Class) Sheet() []byte {
	header := []string{"student", "name", "total", "out of", "status"}
	for _, task := range c.Master.Tasks {
		header = append(header, asText(task.ID))
	}
	rows := [][]string{append(header, "file", "notes")}
	for _, r := range c.Results {
		sum, points := "", make([]string, len(c.Master.Tasks))
		for i, mark := range r.Marks {
			sum, points[i] = formatPoints(r.Total()), formatPoints(mark.Points())
		}
		row := append([]string{asText(r.Student.ID), asText(r.Student.Name), sum, formatPoints(c.Master.Points()), string(r.Status)}, points...)
		rows = append(rows, append(row, asText(r.File), asText(strings.Join(r.Notes, " | "))))
	}
	out := bytes.NewBufferString("\uFEFF")
	writer := csv.NewWriter(out)
	writer.UseCRLF = true
	_ = writer.WriteAll(rows) // a buffer cannot fail
	return out.Bytes()
}

func formatPoints(points float64) string {
	return strconv.FormatFloat(math.Round(points*1e4)/1e4, 'f', -1, 64)
}

// Printable puts a space in place of each control character, so that text from a
// submission cannot start a new row, or command a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// formulaStart is where a spreadsheet could find a formula: at the start of the field,
// or after a semicolon, which Excel in much of Europe takes to end one.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// asText keeps a spreadsheet from running a field as a formula.
func asText(field string) string { return formulaStart.ReplaceAllString(Printable(field), "$1'$2") }
