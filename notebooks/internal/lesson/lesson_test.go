package lesson_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/heaplab/gclab/notebooks/internal/lesson"
)

const title = "@en\n# One\n@zh\n# 一\n"

func read(first string) (lesson.Course, error) {
	return lesson.Read(fstest.MapFS{
		"01-one.lesson": {Data: []byte(first)},
		"02-two.lesson": {Data: []byte("@en\n# Two\n@zh\n# 二\n@en\n## Why so?\n@zh\n## 为 何\n@teaches why\n")},
	})
}

func TestOneSourceMakesBothLanguages(t *testing.T) {
	course, err := read(title + "@en\nQ: See [[02]]?\nA: [[why]]\n@zh\nA: [[why]]\n@java\n// «a|甲»\n@go\nf(\"«b|乙»\")\n")
	if err != nil {
		t.Fatal(err)
	}
	for language, want := range map[string][]string{
		"en": {
			"# One", "%env GCLAB_LANG en\n%noautoget",
			"**See [Lesson\u00a02](02-two.ipynb)?**\n\n<details><summary>Answer</summary>\n\n[Lesson\u00a02 · Why so?](02-two.ipynb#Why-so%3F)\n\n</details><p></p>\n\n```java\n// a\n```",
			"%%\nf(\"b\")", "---\n\n[Two](02-two.ipynb) → · [中文版](../zh/01-one.ipynb)",
		},
		"zh": {
			"# 一", "%env GCLAB_LANG zh\n%noautoget",
			"<details><summary>参考答案</summary>\n\n[第\u00a02\u00a0课 · 为 何](02-two.ipynb#%E4%B8%BA-%E4%BD%95)\n\n</details><p></p>\n\n```java\n// 甲\n```",
			"%%\nf(\"乙\")", "---\n\n[二](02-two.ipynb) → · [In English](../en/01-one.ipynb)",
		},
	} {
		nb, err := course.Notebook(0, language)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, cell := range nb.Cells {
			got = append(got, cell.Source)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", language, diff)
		}
	}
}

func TestTrials(t *testing.T) {
	course, err := read(title + "@go\na()\nb()\n@check\nx, y => 1 2\nsome words\n@try a()\\nb() => c()\nx => 3\n@try b() =>\nx => 4\n")
	if err != nil {
		t.Fatal(err)
	}
	want := []lesson.Trial{
		{Claims: []lesson.Claim{{Expression: "x, y", Value: "1 2"}, {Value: "some words"}}},
		{Old: "a()\nb()", New: "c()", Claims: []lesson.Claim{{Expression: "x", Value: "3"}}},
		{Old: "b()", Claims: []lesson.Claim{{Expression: "x", Value: "4"}}},
	}
	if diff := cmp.Diff(want, course[0].Blocks[1].Trials); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"# One":                                    "01-one.lesson:1: a lesson starts with @en",
		title + "@en\nalone\n":                     ":5: @en has no @zh",
		title + "@zh\n又\n":                         ":5: @zh: has no @en",
		title + "@goo\n":                           ":5: @goo: unknown directive",
		title + "@check\nx => 1\n":                 ":5: @check: must follow code",
		title + "@go\nf()\n@java\n":                ":7: @java: must follow prose",
		title + "@go\nf()\n@check\n":               ":7: @check: claims nothing",
		title + "@go\nf()\n@try g => h\nx\n":       `:7: @try: the cell has no "g"`,
		title + "@go\nf()\n@check\nx\n@check\ny\n": ":9: @check: repeats an earlier one",
		title + "@teaches x\nlost words\n":         ":5: @teaches: takes no lines",
		title + "@quote gclab/lab.go absent\n":     ":5: @quote: gclab/lab.go has no function absent",
		title + "@exercise absent\n":               `:5: the catalogue has no exercise "absent"`,
		title + "@en\n[[09]]\n@zh\n[[09]]\n":       ":5: [[09]] is neither a lesson nor",
	} {
		course, err := read(source)
		if err == nil {
			_, err = course.Notebook(0, "en")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}
