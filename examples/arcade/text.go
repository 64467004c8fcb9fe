package main

import (
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable keeps the first few characters that can be seen, and so no line break or change of direction.
func printable(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == unicode.ReplacementChar {
			return -1
		}
		return r
	}, text))
	return string(runes[:min(len(runes), most)])
}

// fitting returns how many characters fit in a width with an ending after them.
func fitting(runes []rune, ending string, size, width float32) int {
	return sort.Search(len(runes), func(n int) bool { return textWidth(size, string(runes[:n+1])+ending) > width })
}

// fit cuts a line to a width.
func fit(line string, size, width float32) string {
	if textWidth(size, line) <= width {
		return line
	}
	runes := []rune(line)
	return string(runes[:fitting(runes, "…", size, width)]) + "…"
}

// wrap breaks a paragraph into lines, and also a word that is longer than one.
func wrap(paragraph string, size, width float32) (lines []string) {
	const maxRunes = 600
	rest := []rune(strings.Join(strings.Fields(paragraph), " "))
	rest = rest[:min(len(rest), maxRunes)]
	for textWidth(size, string(rest)) > width && len(rest) > 1 {
		end := max(1, fitting(rest, "", size, width))
		line := string(rest[:end])
		if space := strings.LastIndex(string(rest[:end+1]), " "); space > 0 {
			line = line[:space]
		}
		lines, rest = append(lines, line), []rune(strings.TrimSpace(string(rest)[len(line):]))
	}
	return append(lines, string(rest))
}

func title(words string) string {
	_, size := utf8.DecodeRuneInString(words)
	return strings.ToUpper(words[:size]) + words[size:]
}

func minutes(seconds int64) string { return fmt.Sprintf("%d:%02d", seconds/60, seconds%60) }
