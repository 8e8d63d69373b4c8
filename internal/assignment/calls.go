package assignment

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/heaplab/gclab/gclab/exercise"
	"github.com/heaplab/gclab/kernel/cell"
)

// include is the function that stands for a built-in exercise in a master.
const include exercise.Kind = "Include"

var callKinds = []exercise.Kind{exercise.Prediction, exercise.Construction, exercise.Tuning, exercise.Implementation, include}

// Call is one exercise.Predict("id", …) or the like. It is found among a cell's tokens,
// so it is found even in a cell that does not compile, and never in a comment.
type Call struct {
	Kind    exercise.Kind
	ID      string
	Variant uint64 // the one that the cell claims, which grading does not believe
	Cell    int    // counted from 0

	id     cell.Token
	answer []cell.Token // the second argument
}

// codeTokens leaves out comments, and the semicolons that Go implies.
func codeTokens(source string) []cell.Token {
	return slices.DeleteFunc(slices.Collect(cell.Tokens([]byte(source))), func(t cell.Token) bool {
		return t.Kind == token.COMMENT || t.Kind == token.SEMICOLON
	})
}

func hasShape(tokens []cell.Token, shape ...token.Token) bool {
	return slices.EqualFunc(tokens[:min(len(shape), len(tokens))], shape, func(t cell.Token, kind token.Token) bool { return t.Kind == kind })
}

func findCalls(tokens []cell.Token, number int) (calls []Call) {
	for i, first := range tokens {
		t := tokens[i:]
		if first.Text != "exercise" || !hasShape(t, token.IDENT, token.PERIOD, token.IDENT, token.LPAREN, token.STRING) ||
			!slices.Contains(callKinds, exercise.Kind(t[2].Text)) {
			continue
		}
		call := Call{Kind: exercise.Kind(t[2].Text), Cell: number, id: t[4]}
		id, _ := strconv.Unquote(t[4].Text)
		call.ID, call.Variant = exercise.SplitVariant(id)
		if hasShape(t[5:], token.COMMA) {
			call.answer = operands(t[6:])
		}
		calls = append(calls, call)
	}
	return calls
}

// operands is the sum, such as "a" + b, with which some tokens begin.
func operands(tokens []cell.Token) []cell.Token {
	end := min(1, len(tokens))
	for end+1 < len(tokens) && tokens[end].Kind == token.ADD {
		end += 2
	}
	return tokens[:end]
}

// maxTerms bounds the work of reading a constant, which may be defined by doubling another.
const maxTerms = 30

// Text is the call's answer in quotes, which may be a sum of strings and constants.
// It is not ok if it would have to be computed.
func (c *Code) Text(call Call) (text string, ok bool) {
	var out strings.Builder
	pending := call.answer
	for terms := 0; len(pending) > 0; terms++ {
		term := pending[0]
		pending = pending[1:]
		switch {
		case terms > maxTerms:
			return "", false
		case term.Kind == token.STRING:
			piece, err := strconv.Unquote(term.Text)
			if err != nil {
				return "", false
			}
			out.WriteString(piece)
		case term.Kind == token.IDENT:
			value := c.constant(term.Text, call.Cell)
			if value == nil {
				return "", false
			}
			pending = slices.Concat(value, pending)
		case term.Kind != token.ADD:
			return "", false
		}
	}
	return out.String(), true
}

// constant finds what stands after "name =", as a cell sees it.
func (c *Code) constant(name string, from int) []cell.Token {
	for number := range c.nearestFirst(from) {
		tokens := c.tokens[number]
		for i, t := range tokens {
			if t.Text == name && hasShape(tokens[i:], token.IDENT, token.ASSIGN) {
				return operands(tokens[i+2:])
			}
		}
	}
	return nil
}
