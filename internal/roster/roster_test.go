package roster_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/heaplab/gclab/internal/roster"
)

const clean = "student,name\n007,Ada Byron\ns2,张三\n"

func TestRostersAsSpreadsheetsSaveThem(t *testing.T) {
	want := []roster.Student{{ID: "007", Name: "Ada Byron"}, {ID: "s2", Name: "张三"}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, saved := range map[string]string{
		"clean":          clean,
		"Excel":          "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":        strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":     "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"Unicode text":   utf16,
		"title and gaps": "Class list, spring\n\n,,\n,Student ID , NAME\n,007, Ada  Byron \n,,\n,s2,张三",
		"Chinese":        "序号,姓名,学号\n1,Ada Byron,007\n2,张三,s2\n",
		"guarded zeros":  "id,name\n=\"007\",Ada Byron\ns2,张三\n",
		"header twice":   "student,name\n007,Ada Byron\nstudent,name\ns2,张三\n",
		"Canvas":         "Student,ID,Section\n    Points Possible,,\nAda Byron,007,1\n张三,s2,1\n",
		"Moodle":         "First name,Last name,ID number,Username\nAda,Byron,,007\n张三,,,s2\n",
	} {
		got, err := roster.Read(strings.NewReader(saved))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAnIDThatWasDisplayedAsANumberIsTheSameID(t *testing.T) {
	for _, id := range []string{"2027001.0", "2 027 001", "2,027,001.00", "2.027.001", "２０２７００１"} {
		if got, err := roster.Read(strings.NewReader("id;name\n-;-\n" + id + ";Ada")); err != nil || got[0].ID != "2027001" {
			t.Errorf("%s was read as %v, %v", id, got, err)
		}
	}
}

func TestBadRostersAreExplained(t *testing.T) {
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(clean)
	for saved, want := range map[string]string{
		"":                                 "no header row",
		"007,Ada\n":                        "no header row",
		"student,name\n":                   "no students",
		gbk:                                "CSV UTF-8",
		"PK\x03\x04\x00\x00":               "CSV UTF-8",
		clean + "S2,李四\n":                  `line 4: "S2" is already on line 3`,
		clean + ",李四\n":                    `line 4: 李四 has no "student"`,
		clean + "2.02E+11,李四\n":            "line 4: the spreadsheet has rounded",
		"student,name\n1,\"Ada\n2,Bob":     "line 2: a quotation mark",
		strings.Repeat("student\n", 2<<20): "at most 10 MB",
	} {
		if _, err := roster.Read(strings.NewReader(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", saved, err, want)
		}
	}
}

func TestStudentsAreFoundInExportedPaths(t *testing.T) {
	index := roster.NewIndex([]roster.Student{
		{ID: "s1", Name: "José García", Email: "jg@example.edu"}, {ID: "s10", Name: "Li Wei"}, {ID: "s11", Name: "Li Wei"},
		{ID: "2024001", Name: "张三"}, {ID: "2024002", Name: "张三丰"}, {ID: "1", Name: "Ada Byron"},
	})
	for path, want := range map[string]string{
		"s1.ipynb":      "s1",
		"S10 (1).IPYNB": "s10",
		"Jose Garcia_4711_assignsubmission_file_/hw.ipynb": "s1",
		"garciajose_LATE_311_9921_hw1.ipynb":               "s1",
		"GC lab_jg_attempt_2026-03-02-10-11-12_hw.ipynb":   "s1",
		"submitted/s11/gc/hw1.ipynb":                       "s11",
		"张三丰.zip/作业.ipynb":                                 "2024002",
		"2024001张三作业.ipynb":                                "2024001",
		"Li Wei_77_assignsubmission_file_/s11.ipynb":       "s11",
		"Li Wei_77_assignsubmission_file_/hw.ipynb":        "s10 s11",
		"Ada Byron_5_assignsubmission_file_/s1.ipynb":      "1",
		"byronada_5_6_s1.ipynb":                            "s1 1",
		"hw1.ipynb":                                        "",
	} {
		var ids []string
		for _, s := range index.Find(strings.Split(path, "/")) {
			ids = append(ids, s.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s belongs to %q, want %q", path, got, want)
		}
	}
}

func TestFileNamesAreSafeAndLeadBackToTheStudent(t *testing.T) {
	id := rapid.OneOf(rapid.StringN(1, 300, -1), rapid.SampledFrom([]string{"..", "../x", `C:\x`, "NUL", "con.a", "-rf", "a/b", "a_b", "a b"}))
	rapid.Check(t, func(t *rapid.T) {
		s := roster.Student{ID: id.Draw(t, "id")}
		name := s.FileName()
		if !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\:*?\"<>|\x00 \n") || name[0] == '.' || name[0] == '-' || len(name) > 240 || name == "NUL" {
			t.Fatalf("%q is not a safe name", name)
		}
		found := roster.NewIndex([]roster.Student{{ID: "someone-else"}, s}).Find([]string{name + ".ipynb"})
		if len(found) != 1 || found[0] != s {
			t.Fatalf("%q leads to %v", name, found)
		}
	})
}
