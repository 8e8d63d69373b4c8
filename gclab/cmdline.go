package gclab

import (
	"slices"
	"strconv"
	"strings"
)

const maxFlagsLength = 1 * MB

// flagList is the JVM flags of a command line, in order. As in a JVM, the last one wins.
type flagList struct {
	flags []flag
	late  []string // look like flags, but come after the main class
}

// flag is one flag. Name is "Xmx" or "SurvivorRatio"; a switch has "+" or "-" for its value.
type flag struct{ text, name, value string }

// pasted undoes what shells, web pages and input methods do to a command line.
var pasted = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "^\r\n", " ", "^\n", " ", "\ufeff", "",
	`"`, "", "'", "", "`", "", "“", "", "”", "", "–", "-", "—", "-", "－", "-", "：", ":", "＝", "=", "＋", "+", ", ", " ", "，", " ", ",-", " -")

// takeAValue are the launcher's options whose value is the next word.
var takeAValue = []string{"-cp", "-classpath", "--class-path", "-p", "--module-path", "--add-modules", "--add-opens", "--add-exports", "--add-reads", "--source"}

// parseFlags picks the JVM's flags out of a list of them, a java command or a JAVA_OPTS line.
func parseFlags(line string) (list flagList) {
	if len(line) > maxFlagsLength {
		fail(t("The flags are longer than the limit of 1 MB.", "参数长度超过了 1 MB 的上限。"))
	}
	words := commandWords(line)
	java := slices.IndexFunc(words, isJava)
	words = words[java+1:]
	inProgram := false
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch {
		case inProgram:
			if strings.HasPrefix(word, "-X") {
				list.late = append(list.late, word)
			}
		case slices.Contains(takeAValue, word):
			i++
		case word == "-jar":
		case strings.HasPrefix(word, "-"):
			list.flags = append(list.flags, parseFlag(word))
		case java >= 0 && !strings.ContainsAny(word[:1], "$%@") && !strings.HasPrefix(word, "X") && !slices.Contains(words[i:], "-jar"):
			inProgram = true
		default:
			inProgram = i > 0 && words[i-1] == "-jar"
			if !inProgram {
				list.flags = append(list.flags, flag{text: word})
			}
		}
	}
	return list
}

// commandWords drops comments, and the start of an assignment such as export JAVA_OPTS=.
func commandWords(text string) (words []string) {
	for line := range strings.Lines(pasted.Replace(text)) {
		for _, word := range strings.Fields(line) {
			if word[0] == '#' {
				break
			}
			if variable, value, assigns := strings.Cut(word, "="); assigns && word[0] != '-' && variable == strings.ToUpper(variable) {
				word = value
			}
			if word != "" && word != "export" && word != "set" && word != `\` {
				words = append(words, word)
			}
		}
	}
	return words
}

func isJava(word string) bool {
	program := strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
	return word[0] != '-' && (program == "java" || program == "javaw")
}

// parseFlag ignores letter case, which a JVM would not, since no two flags differ by it alone.
func parseFlag(word string) flag {
	f := flag{text: word}
	switch lower := strings.ToLower(word); {
	case strings.HasPrefix(lower, "-xx:+"), strings.HasPrefix(lower, "-xx:-"):
		f.name, f.value = lower[len("-xx:+"):], lower[len("-xx:"):len("-xx:+")]
	case strings.HasPrefix(lower, "-xx:"):
		f.name, f.value, _ = strings.Cut(lower[len("-xx:"):], "=")
	case strings.HasPrefix(lower, "-xmx"), strings.HasPrefix(lower, "-xms"), strings.HasPrefix(lower, "-xmn"):
		f.name, f.value = lower[1:len("-xmx")], lower[len("-xmx"):]
	default:
		f.name = lower[1:]
	}
	return f
}

// number reads the flag's value, which must be from least to most.
func (f flag) number(least, most int64) int64 {
	n, ok := parseSize(f.value)
	if !ok {
		fail(t("%s needs a whole number, which may end in K, M or G, as in -Xmx20M or -XX:SurvivorRatio=8.",
			"%s 需要一个整数，可带后缀 K、M 或 G，例如 -Xmx20M 或 -XX:SurvivorRatio=8。"), f.text)
	}
	if n < least || n > most {
		fail(t("%s is out of range. It can be from %d to %d.", "%s 超出范围，取值应在 %d 到 %d 之间。"), f.text, least, most)
	}
	return n
}

// parseSize reads digits, and then perhaps K, M or G with or without a B.
func parseSize(text string) (int64, bool) {
	digits, shift := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "b"), 0
	if unit := strings.IndexAny(digits, "kmg"); unit >= 0 && unit == len(digits)-1 {
		digits, shift = digits[:unit], 10*(1+strings.IndexByte("kmg", digits[unit]))
	}
	n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 63-shift)
	return int64(n << shift), err == nil
}
