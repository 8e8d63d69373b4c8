package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// arrow separates an expression from its value, and a piece of code from its replacement.
const arrow = " => "

type parser struct {
	blocks []Block
	line   int
}

func parse(source string) ([]Block, error) {
	if !strings.HasPrefix(source, "@en\n# ") {
		return nil, errors.New("1: a lesson starts with @en and a title")
	}
	p := parser{line: 1}
	for part := range strings.SplitSeq(source[1:], "\n@") {
		head, body, _ := strings.Cut(part, "\n")
		directive, argument, _ := strings.Cut(head, " ")
		if err := p.apply(directive, argument, strings.TrimSpace(body)); err != nil {
			return nil, fmt.Errorf("%d: @%s: %w", p.line, directive, err)
		}
		p.line += strings.Count(part, "\n") + 1
	}
	for _, block := range p.blocks {
		if block.Prose != nil && block.Prose["zh"] == "" {
			return nil, fmt.Errorf("%d: @en has no @zh", block.Line)
		}
	}
	return p.blocks, nil
}

func (p *parser) apply(directive, argument, body string) error {
	if body != "" && slices.Contains([]string{"exercise", "quote", "teaches", "given"}, directive) {
		return errors.New("takes no lines below it")
	}
	switch directive {
	case "en":
		p.add(Block{Prose: Text{"en": body}})
	case "go":
		p.add(Block{Code: "%%\n" + body})
	case "jvm":
		p.add(Block{Code: "%%\n" + body, RealJVM: true})
	case "func":
		p.add(Block{Code: body})
	case "exercise":
		p.add(Block{Exercise: argument})
	case "zh", "java", "quote", "teaches", "given":
		return p.last().addToProse(directive, argument, body)
	case "check", "try":
		return p.last().addTrial(argument, body)
	default:
		return errors.New("unknown directive")
	}
	return nil
}

func (p *parser) add(block Block) {
	block.Line = p.line
	p.blocks = append(p.blocks, block)
}

func (p *parser) last() *Block { return &p.blocks[len(p.blocks)-1] }

func (b *Block) addToProse(directive, argument, body string) error {
	if b.Prose == nil {
		return errors.New("must follow prose")
	}
	switch directive {
	case "zh":
		if b.Prose["zh"] != "" {
			return errors.New("has no @en")
		}
		b.Prose["zh"] = body
	case "java":
		b.Listing += fenced("java", body)
	case "quote":
		file, function, _ := strings.Cut(argument, " ")
		code, err := quote(file, function)
		b.Listing += fenced("go", code)
		return err
	case "teaches":
		b.Teaches = append(b.Teaches, strings.Fields(argument)...)
	case "given":
		b.Given += argument + "\n"
	}
	return nil
}

func fenced(language, code string) string { return "\n\n```" + language + "\n" + code + "\n```" }

func (b *Block) addTrial(change, claims string) error {
	if b.Code == "" {
		return errors.New("must follow code")
	}
	var trial Trial
	trial.Old, trial.New, _ = strings.Cut(strings.ReplaceAll(change, `\n`, "\n")+" ", arrow)
	trial.Old, trial.New = strings.TrimSpace(trial.Old), strings.TrimSpace(trial.New)
	if !strings.Contains(b.Code, trial.Old) {
		return fmt.Errorf("the cell has no %q", trial.Old)
	}
	if slices.ContainsFunc(b.Trials, func(t Trial) bool { return t.Old == trial.Old && t.New == trial.New }) {
		return errors.New("repeats an earlier one")
	}
	for line := range strings.Lines(claims) {
		line = strings.TrimSpace(line)
		if expression, value, found := strings.Cut(line, arrow); found {
			trial.Claims = append(trial.Claims, Claim{expression, value})
		} else {
			trial.Claims = append(trial.Claims, Claim{Value: line})
		}
	}
	if trial.Claims == nil {
		return errors.New("claims nothing")
	}
	b.Trials = append(b.Trials, trial)
	return nil
}
