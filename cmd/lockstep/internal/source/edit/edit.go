// Package edit changes Go source as text, so that every line keeps its number and every comment its place.
package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"strings"
)

// File is one source file and the changes to make to it.
type File struct {
	Path   string
	source []byte
	lines  *token.File
	syntax *ast.File
	edits  []change
	header string
}

type change struct {
	start, end int
	text       string
	order      int
}

// Open reads the source of a parsed file.
func Open(fset *token.FileSet, syntax *ast.File) (*File, error) {
	lines := fset.File(syntax.FileStart)
	source, err := os.ReadFile(lines.Name())
	if err == nil && len(source) != lines.Size() {
		err = fmt.Errorf("%s changed while it was being read; run the command again", lines.Name())
	}
	return &File{Path: lines.Name(), source: source, lines: lines, syntax: syntax}, err
}

// Text returns the original source of a node.
func (f *File) Text(n ast.Node) string {
	return string(f.source[f.lines.Offset(n.Pos()):f.lines.Offset(n.End())])
}

// Line returns the line of a position, whatever line directives say.
func (f *File) Line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

// Open inserts text that starts something. Of several at one place, the first comes first.
func (f *File) Open(pos token.Pos, text string) { f.add(pos, pos, text, len(f.edits)+1) }

// Close inserts text that ends something. It comes before what opens at the same place, and the last comes first.
func (f *File) Close(pos token.Pos, text string) { f.add(pos, pos, text, -len(f.edits)-1) }

// Replace puts text in place of a stretch that no other change touches.
func (f *File) Replace(from, to token.Pos, text string) {
	newlines := bytes.Count(f.source[f.lines.Offset(from):f.lines.Offset(to)], []byte("\n"))
	if newlines > 0 { // a directive, because a newline here could end the statement
		text += fmt.Sprintf("/*line :%d:1*/", f.Line(to))
	}
	f.add(from, to, text, 1<<30)
}

func (f *File) add(from, to token.Pos, text string, order int) {
	f.edits = append(f.edits, change{f.lines.Offset(from), f.lines.Offset(to), text, order})
}

// Import adds an import on the line of the package clause.
func (f *File) Import(name, path string) {
	f.Open(f.syntax.Name.End(), fmt.Sprintf("; import %s %q", name, path))
}

// Append adds declarations at the end of the file.
func (f *File) Append(text string) { f.Open(f.syntax.FileEnd, "\n"+text+"\n") }

// Changed reports whether there is anything to apply.
func (f *File) Changed() bool { return len(f.edits) > 0 }

// AllowGenerics raises the file's language version to 1.21, the last before loop variables changed meaning.
func (f *File) AllowGenerics() {
	f.header = "//go:build go1.21\n\n"
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if condition, found := strings.CutPrefix(comment.Text, "//go:build "); found && comment.Pos() < f.syntax.Package {
				f.header = "//go:build (" + condition + ") && go1.21\n\n"
				f.Replace(comment.Pos(), comment.End(), "")
			}
		}
	}
}

// Apply returns the changed source. It names the original file, wherever it is compiled from.
func (f *File) Apply() []byte {
	slices.SortStableFunc(f.edits, func(a, b change) int { return cmp.Or(a.start-b.start, a.order-b.order) })
	out := fmt.Appendf(nil, "%s//line %s:1:1\n", f.header, f.Path)
	at := len(f.source) - len(bytes.TrimPrefix(f.source, []byte("\ufeff"))) // a byte-order mark may only come first
	for _, c := range f.edits {
		out, at = append(append(out, f.source[at:c.start]...), c.text...), c.end
	}
	return append(out, f.source[at:]...)
}

// OriginalLines returns a function from a line of what Apply returned to the line of the original that it starts in.
func OriginalLines(changed []byte) func(line int) int {
	lines := token.NewFileSet().AddFile("", -1, len(changed))
	var s scanner.Scanner
	for s.Init(lines, changed, nil, 0); ; {
		if _, kind, _ := s.Scan(); kind == token.EOF {
			return func(line int) int { return lines.Position(lines.LineStart(min(max(1, line), lines.LineCount()))).Line }
		}
	}
}
