// Package annotation writes the workflow commands with which GitHub Actions marks a source line,
// and keeps all other output from being taken for one.
package annotation

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lockstep/lockstep/internal/plain"
)

// Level is how an annotation is shown.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

// Annotation is one message. Without a File it is shown on the run's summary.
type Annotation struct {
	Level        Level
	Title, Text  string
	File         string
	Line, Column int
}

var (
	escapeText     = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// Command returns the workflow command, as one line. GitHub finds a file by its path from root, the top of the checkout.
func (a Annotation) Command(root string) string {
	properties := "title=" + escapeProperty.Replace(plain.Line(a.Title))
	if file, inside := within(root, a.File); inside {
		properties += ",file=" + escapeProperty.Replace(plain.Line(file))
		if a.Line > 0 {
			properties += fmt.Sprintf(",line=%d", a.Line)
		}
		if a.Column > 0 {
			properties += fmt.Sprintf(",col=%d", a.Column)
		}
	} else if a.File != "" {
		a.Text = fmt.Sprintf("%s:%d: %s", a.File, a.Line, a.Text)
	}
	return fmt.Sprintf("::%s %s::%s\n", a.Level, properties, escapeText.Replace(plain.Lines(strings.TrimSpace(a.Text))))
}

func within(root, file string) (string, bool) {
	if file == "" {
		return "", false
	}
	short, err := filepath.Rel(resolved(root), resolved(file))
	return filepath.ToSlash(short), err == nil && filepath.IsLocal(short)
}

func resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
