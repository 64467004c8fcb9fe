package vet

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

var known = Finding{Cause: "clock", Package: "game", Function: "game.step", Line: 3, Source: `w.at = now("é")`}

func TestBaselineSurvivesEditorsAndMovedLines(t *testing.T) {
	text := string((&Report{Findings: []Finding{known}}).Baseline())
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(byteOrderMark+text)))
	for name, saved := range map[string]string{
		"as written":      text,
		"CRLF and a mark": byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"tabs":            strings.TrimSpace(strings.ReplaceAll(text, " ", "\t ")),
		"UTF-16":          string(wide),
	} {
		moved := known
		moved.Line += 10
		r := Report{Findings: []Finding{moved, moved}}
		if err := r.Accept([]byte(saved)); err != nil || r.Known != 1 || len(r.Findings) != 1 {
			t.Errorf("%s: %d known and %d new, want one of each; %v", name, r.Known, len(r.Findings), err)
		}
	}
}

func TestBaselineMistakeNamesItsLine(t *testing.T) {
	if err := new(Report).Accept([]byte("# note\n<<<<<<< HEAD\n")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add((&Report{Findings: []Finding{known}}).Baseline(), known.Source)
	f.Add([]byte("\xff\xfec\x00l"), "a\r# b")
	f.Fuzz(func(t *testing.T, file []byte, source string) {
		finding := known
		finding.Source = "x" + source
		r := Report{Findings: []Finding{finding}}
		written := r.Baseline()
		if other := (Report{Findings: slices.Clone(r.Findings)}); other.Accept(file) == nil && other.Known+len(other.Findings) != 1 {
			t.Errorf("a finding was lost: %+v", other)
		}
		if err := r.Accept(written); err != nil || len(r.Findings) > 0 {
			t.Errorf("its own baseline leaves %v: %v", r.Findings, err)
		}
	})
}
