package rules

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Package go/token has these, but no game should have to link it.

// IsIdentifier reports whether name is made as a Go identifier is.
func IsIdentifier(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return name != "" && !unicode.IsDigit(first) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// IsExported reports whether name starts with a capital letter.
func IsExported(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
