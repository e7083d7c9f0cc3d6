package cli

import (
	"errors"
	"regexp"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/plot"
)

// rangeSyntax matches a range whose ends are separated by a colon, two dots or a dash: 0:63, 0..63 or 0-63. Each end
// may have a minus sign.
var rangeSyntax = regexp.MustCompile(`^(-?[^:–-]+?)(?::|\.\.|–|-)([^:]+)$`)

// readRange parses text, the value of the named flag, as a range. It parses each end with number.
func readRange[N int | float64](flag, text string, number func(string) (N, error)) (from, to N, err error) {
	match := rangeSyntax.FindStringSubmatch(strings.TrimSpace(strings.ReplaceAll(text, "−", "-")))
	if match == nil {
		return 0, 0, hint.Usagef("--%s: %q is not FROM:TO, such as 0:63", flag, text)
	}
	from, errFrom := number(match[1])
	to, errTo := number(match[2])
	if err := errors.Join(errFrom, errTo); err != nil {
		return 0, 0, hint.Usagef("--%s: %w", flag, err)
	}
	if from > to {
		return 0, 0, hint.Usagef("--%s: %s ends before it starts", flag, text)
	}
	return from, to, nil
}

// integerRange parses the named range flag for a built-in kind of picture, whose axes are whole numbers. It returns nil
// if the flag was not given.
func integerRange(typed commandLine, flag string) (*plot.Range, error) {
	if !typed.has(flag) {
		return nil, nil
	}
	number := input.Number
	if flag == "y-range" { // The picture of a sheet has negative numbers there.
		number = signedNumber
	}
	from, to, err := readRange(flag, typed.value(flag), number)
	return &plot.Range{From: from, To: to}, err
}

// decimalRange parses the named range flag for plot sql, whose axes may have negative and fractional numbers. It
// returns nil if the flag was not given.
func decimalRange(typed commandLine, flag string) (*plot.Span, error) {
	if !typed.has(flag) {
		return nil, nil
	}
	from, to, err := readRange(flag, typed.value(flag), input.Decimal)
	return &plot.Span{From: from, To: to}, err
}

func signedNumber(text string) (int, error) {
	digits, isNegative := strings.CutPrefix(strings.TrimSpace(text), "-")
	n, err := input.Number(digits)
	if isNegative {
		n = -n
	}
	return n, err
}
