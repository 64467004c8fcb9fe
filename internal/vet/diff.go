package vet

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const diffContext = 3

// Diff shows the change as a unified diff, with its path taken from a directory.
func (c Change) Diff(dir string) string {
	name := c.Path
	if short, err := filepath.Rel(dir, name); err == nil {
		name = filepath.ToSlash(short)
	}
	script := editScript(slices.Collect(strings.Lines(string(c.Old))), slices.Collect(strings.Lines(string(c.New))))
	near := func(i int) bool {
		return slices.ContainsFunc(script[max(0, i-diffContext):min(len(script), i+diffContext+1)], func(line string) bool { return line[0] != ' ' })
	}
	var b strings.Builder
	fmt.Fprintf(&b, "--- a/%s\n+++ b/%s\n", name, name)
	oldLine, newLine := 1, 1
	for i := 0; i < len(script); {
		if !near(i) {
			i, oldLine, newLine = i+1, oldLine+1, newLine+1
			continue
		}
		var hunk strings.Builder
		oldStart, newStart := oldLine, newLine
		for ; i < len(script) && near(i); i++ {
			if script[i][0] != '+' {
				oldLine++
			}
			if script[i][0] != '-' {
				newLine++
			}
			if hunk.WriteString(script[i]); !strings.HasSuffix(script[i], "\n") {
				hunk.WriteString("\n\\ No newline at end of file\n")
			}
		}
		fmt.Fprintf(&b, "@@ -%d,%d +%d,%d @@\n%s", oldStart, oldLine-oldStart, newStart, newLine-newStart, &hunk)
	}
	return b.String()
}

// editScript marks each line as kept, removed or added. Fixes are small, so after a difference it takes the
// nearest pair of equal lines, and does not search for the shortest script.
func editScript(before, after []string) (script []string) {
	for len(before)+len(after) > 0 {
		removed, added := nearestMatch(before, after)
		for _, line := range before[:removed] {
			script = append(script, "-"+line)
		}
		for _, line := range after[:added] {
			script = append(script, "+"+line)
		}
		if before, after = before[removed:], after[added:]; len(before) > 0 {
			script, before, after = append(script, " "+before[0]), before[1:], after[1:]
		}
	}
	return script
}

func nearestMatch(before, after []string) (removed, added int) {
	for distance := range len(before) + len(after) {
		for i := max(0, distance-len(after)+1); i <= distance && i < len(before); i++ {
			if before[i] == after[distance-i] {
				return i, distance - i
			}
		}
	}
	return len(before), len(after)
}
