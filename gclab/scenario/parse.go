package scenario

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Parse reads a script. An error names the line that is wrong.
func Parse(text string) (Scenario, error) {
	if len(text) > MaxSize {
		return Scenario{}, fmt.Errorf("the scenario is larger than the limit of %d MB", MaxSize>>20)
	}
	var s Scenario
	slots := holders{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			if err := s.parseLine(words, i+1, slots); err != nil {
				return Scenario{}, fmt.Errorf("line %d: %w", i+1, err)
			}
		}
	}
	if s.FlagsLine == 0 {
		return Scenario{}, errors.New("line 1: the scenario is empty; start with a line such as: flags -Xms20M -Xmx20M")
	}
	return s, nil
}

func (s *Scenario) parseLine(words []string, line int, slots holders) error {
	switch isFlags := strings.EqualFold(words[0], "flags"); {
	case isFlags && s.FlagsLine > 0:
		return fmt.Errorf("there is already a flags line, line %d", s.FlagsLine)
	case isFlags:
		s.Flags, s.FlagsLine = words[1:], line
		return nil
	case s.FlagsLine == 0:
		return fmt.Errorf("%.40q comes before the flags line; start with one such as \"flags -Xms20M -Xmx20M\", and put # before a title", words[0])
	}
	op, err := parseOp(words)
	if err == nil {
		err = slots.check(op)
	}
	if err != nil {
		return err
	}
	if slots.apply(op); len(slots) > MaxSlots {
		return fmt.Errorf("%.40q is one slot more than the limit of %d", op.Slot, MaxSlots)
	}
	op.Line = line
	s.Ops = append(s.Ops, op)
	return nil
}

func parseOp(words []string) (op Op, err error) {
	op.Code = Code(strings.ToLower(words[0]))
	wanted, known := operands[op.Code]
	if !known {
		return op, fmt.Errorf("%.40q is no operation; use alloc, node, link, copy, drop, soft, weak, phantom, probe or gc", words[0])
	}
	if len(words) != 1+len(wanted) {
		return op, fmt.Errorf("%s takes %d words after it, as in %q, but has %d", op.Code, len(wanted), Op{Code: op.Code, Slot: "a", N: 1, Source: "b"}, len(words)-1)
	}
	for i, word := range words[1:] {
		if strings.EqualFold(word, Null) {
			word = Null
		}
		switch wanted[i] {
		case 's':
			op.Slot = word
		case 'n':
			op.N, err = parseNumber(word)
		default:
			op.Source = word
		}
	}
	return op, err
}

func parseNumber(word string) (int, error) {
	digits, shift := strings.ToUpper(word), 0
	if rest, found := strings.CutSuffix(digits, "K"); found {
		digits, shift = rest, 10
	} else if rest, found := strings.CutSuffix(digits, "M"); found {
		digits, shift = rest, 20
	}
	n, err := strconv.ParseUint(digits, 10, 32)
	if err != nil || n<<shift > MaxNumber {
		return 0, fmt.Errorf("%.40q is not a whole number from 0 to %d; it may end in K or M", word, MaxNumber)
	}
	return int(n << shift), nil
}

// check finds what would be an exception in Java.
func (h holders) check(op Op) error {
	held := h[op.Slot]
	switch {
	case op.Slot == Null:
		return errors.New("null cannot name a slot")
	case op.Code == Link && held.Code != Node:
		return fmt.Errorf("%.40q holds no node, so it has no fields; make one with: node %.40[1]s 1", op.Slot)
	case op.Code == Link && op.N >= held.N:
		return fmt.Errorf("%.40q has no field %d; it has %d, numbered from 0", op.Slot, op.N, held.N)
	case op.Code == Probe && held.Code != Soft && held.Code != Weak && held.Code != Phantom:
		return fmt.Errorf("%.40q holds no soft, weak or phantom reference to probe", op.Slot)
	case op.Source != "" && h[op.Source].Code == "" && (op.Code != Link || op.Source != Null):
		return fmt.Errorf("%.40q holds no object here", op.Source)
	}
	return nil
}
