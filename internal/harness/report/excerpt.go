package report

import (
	"os"
	"strings"
)

const excerptMargin = 4

// Excerpt returns the lines around one of a file.
func Excerpt(file string, line int) (lines []SourceLine) {
	source, _ := os.ReadFile(file) // without it, the finding still has its place
	for i, text := range strings.Split(string(source), "\n") {
		if len(source) > 0 && i+1 >= line-excerptMargin && i+1 <= line+excerptMargin {
			lines = append(lines, SourceLine{Line: i + 1, Text: strings.TrimSuffix(text, "\r")})
		}
	}
	return lines
}
