package inspect

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A condition is on the value at a path.
type condition struct {
	Operator string `json:"operator"`
	Value    string `json:"value"`
}

const changes = "changes"

// signs lists the results of a comparison for which each operator holds.
var signs = map[string][]int{"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

func (c condition) validate() error {
	_, isNumber := exactNumber(c.Value)
	switch {
	case c.Operator == changes:
	case signs[c.Operator] == nil:
		return fmt.Errorf("there is no operator %q; use changes, ==, !=, <, <=, > or >=", c.Operator)
	case strings.TrimSpace(c.Value) == "":
		return fmt.Errorf("%s needs a value to compare with", c.Operator)
	case !isNumber && c.Operator != "==" && c.Operator != "!=":
		return fmt.Errorf("%s needs a number, and %s is none", c.Operator, c.Value)
	}
	return nil
}

// holds takes a value as the tree writes it. One that is absent meets no condition.
func (c condition) holds(text string) bool {
	if text == "" {
		return false
	}
	wanted := strings.TrimSpace(c.Value)
	if text == "nil" && wanted != text { // the length of a nil slice or map
		text = "0"
	}
	a, isNumber := exactNumber(strings.TrimPrefix(text, "len "))
	if b, alsoNumber := exactNumber(wanted); isNumber && alsoNumber {
		return slices.Contains(signs[c.Operator], a.Cmp(b))
	}
	equal := text == wanted || text == strconv.Quote(wanted)
	return c.Operator == "==" && equal || c.Operator == "!=" && !equal
}

// exactNumber compares by the digits that are shown. A float64 would lose the low bits of an id, and a float32 never equals 0.1.
func exactNumber(text string) (*big.Float, bool) {
	const bits, longest = 256, 100
	text = strings.TrimSpace(text)
	if _, err := strconv.ParseFloat(text, 64); err != nil && !strings.HasPrefix(text, "0x") || len(text) > longest {
		return nil, false
	}
	n, _, err := big.ParseFloat(text, 0, bits, big.ToNearestEven)
	return n, err == nil
}
