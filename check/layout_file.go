package check

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	layoutExtension = ".layout"
	restoreIt       = "get the file back from version control"
)

// storedLayout is the file of one build. docs/state-format.md specifies it.
type storedLayout struct {
	version      string
	inSaves      bool // the build's saves say which version they are of
	state, input string
}

func (l storedLayout) savedVersion() string {
	if l.inSaves {
		return l.version
	}
	return ""
}

func (l storedLayout) text() string {
	return fmt.Sprintf("lockstep layout 1\n# Written by check.Layouts. Keep it for as long as saves and replays of this build must open.\n"+
		"version %q\nversion-in-saves %t\n\n[state]\n%s\n[input]\n%s\n[end]\n", l.version, l.inSaves, l.state, l.input)
}

// equal leaves aside what an editor may do to spaces.
func (l storedLayout) equal(other storedLayout) bool {
	return slices.Equal(strings.Fields(l.text()), strings.Fields(other.text()))
}

var (
	comment    = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
	layoutFile = regexp.MustCompile(`(?s)^\s*lockstep layout 1\s+version ("(?:[^"\\]|\\.)*")\s+version-in-saves (true|false)\s+` +
		`\[state\][ \t]*(\n.*?\n)\[input\][ \t]*(\n.*\n)\[end\]\s*$`)
)

func readLayout(path string) (storedLayout, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return storedLayout{}, err
	}
	return parseLayout(data)
}

func parseLayout(data []byte) (l storedLayout, err error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff"))
	text = comment.ReplaceAllString(text, "")
	at := layoutFile.FindStringSubmatchIndex(text)
	switch words := strings.Fields(text); {
	case bytes.IndexByte(data, 0) >= 0:
		return l, errors.New("it is in UTF-16, or is not text; save it as UTF-8")
	case strings.Contains(text, "\n<<<<<<<") || strings.HasPrefix(text, "<<<<<<<"):
		return l, errors.New("it has a merge conflict; keep each side as a file of its own")
	case len(words) < 3 || words[0] != "lockstep" || words[1] != "layout":
		return l, errors.New("it is not a layout; " + restoreIt)
	case words[2] != "1":
		return l, fmt.Errorf("it has format version %.20q and this build reads version 1; update Lockstep", words[2])
	case at == nil:
		return l, errors.New("it was cut short, or has lost its version or one of [state], [input] and [end]; " + restoreIt)
	}
	// Blank lines stand for what comes before a part, so that an error gives the line in the file.
	part := func(n int) string {
		return strings.Repeat("\n", strings.Count(text[:at[2*n]], "\n")) + text[at[2*n]:at[2*n+1]]
	}
	if l.version, err = strconv.Unquote(text[at[2]:at[3]]); err != nil {
		return l, errors.New("its version is not a quoted string; " + restoreIt)
	}
	l.inSaves, l.state, l.input = text[at[4]:at[5]] == "true", part(3), part(4)
	return l, nil
}
