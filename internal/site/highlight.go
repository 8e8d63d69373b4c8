package site

import (
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
)

// highlight marks up code with the classes that page.css colours.
func highlight(code, language string) template.HTML {
	lexer := lexers.Get(language)
	if lexer == nil {
		lexer = lexers.Fallback
	}
	var out strings.Builder
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, strings.TrimRight(code, "\r\n")+"\n") // a comment ends at a newline
	if err == nil {
		err = chromahtml.New(chromahtml.WithClasses(true)).Format(&out, new(chroma.Style), tokens)
	}
	if err != nil {
		return template.HTML("<pre>" + template.HTMLEscapeString(code) + "</pre>")
	}
	return template.HTML(out.String())
}
