// Package lang holds text in the two languages that gclab speaks.
package lang

import (
	"fmt"
	"os"
	"strings"
)

// Lang is a language code.
type Lang string

// The languages of the course.
const (
	English Lang = "en"
	Chinese Lang = "zh" // Simplified
)

// Variable names the environment variable that chooses the language.
// A notebook sets it with "%env GCLAB_LANG zh", which both kernels understand.
const Variable = "GCLAB_LANG"

// Current is the language that the environment asks for; English by default.
func Current() Lang { return Parse(os.Getenv(Variable)) }

// Parse reads a code such as "zh" or "zh_CN". Anything else is English.
func Parse(code string) Lang {
	if strings.HasPrefix(strings.ToLower(code), string(Chinese)) {
		return Chinese
	}
	return English
}

// Text is one message in both languages. Either may be a format for [fmt.Sprintf].
type Text struct{ EN, ZH string }

// T pairs a message with its translation.
func T(english, chinese string) Text { return Text{EN: english, ZH: chinese} }

// In gives the message in one language. Arguments that are Texts follow it.
func (t Text) In(l Lang, args ...any) string {
	format := t.EN
	if l == Chinese {
		format = t.ZH
	}
	if len(args) == 0 {
		return format
	}
	translated := make([]any, len(args))
	for i, arg := range args {
		if text, ok := arg.(Text); ok {
			arg = text.In(l)
		}
		translated[i] = arg
	}
	return fmt.Sprintf(format, translated...)
}

// String gives the message in the current language.
func (t Text) String() string { return t.In(Current()) }

// With fills in the format in both languages.
func (t Text) With(args ...any) Text { return T(t.In(English, args...), t.In(Chinese, args...)) }

// Err fills in the format and returns it as an error.
func (t Text) Err(args ...any) error { return Error{t.With(args...)} }

// Error is a problem that can be told in either language.
type Error struct{ Text }

func (e Error) Error() string { return e.String() }
