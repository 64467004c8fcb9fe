package migrate

import (
	"fmt"
	"strconv"
	"strings"
)

// splitPath cuts a path as diffs and errors write it into steps: a name, an "[index]" or a "(type)".
// Stars are left out, since every step goes through pointers by itself.
func splitPath(path string) (steps []string, err error) {
	rest := strings.TrimLeft(path, "*")
	for strings.HasPrefix(rest, "(*") && !isAssertion(rest) {
		rest = strings.TrimLeft(rest[1:], "*")
	}
	for rest = strings.TrimPrefix(rest, "(root)"); rest != ""; {
		end := strings.IndexAny(rest, ".[()")
		switch {
		case end < 0:
			end = len(rest)
		case rest[0] == '.' || rest[0] == ')':
			rest = rest[1:]
			continue
		case end == 0:
			if end = closing(rest); end == 0 {
				return nil, fmt.Errorf("the path %q has a bracket that is not closed; write it as units[3].hp", path)
			}
		}
		steps, rest = append(steps, rest[:end]), rest[end:]
	}
	return steps, nil
}

// isAssertion tells "(*walk)" at the start of a path from "(*list)[3]".
func isAssertion(path string) bool {
	end := closing(path)
	return end == len(path) || end > 0 && path[end] == '.' && !strings.HasPrefix(path[end:], ".(")
}

// closing returns the length of the bracket that text starts with, or 0.
func closing(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			quoted, err := strconv.QuotedPrefix(text[i:])
			if err != nil {
				return 0
			}
			i += len(quoted) - 1
		case '[', '(':
			depth++
		case ']', ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
