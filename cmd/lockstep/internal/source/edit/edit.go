// Package edit changes Go source as text, so that every line keeps its number and every comment its place.
package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/version"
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
	made   int // how many changes there have been, with those that were cut
	header string
	// KeepColumns follows each change with a line directive, so that all the original text keeps its position.
	KeepColumns bool
}

type change struct {
	start, end int
	text       string
	order      int
	number     int
}

// Open reads the source of a parsed file. An overlay, which may be nil, holds contents that stand in for those on disk.
func Open(fset *token.FileSet, syntax *ast.File, overlay map[*token.File][]byte) (*File, error) {
	lines := fset.File(syntax.FileStart)
	source, err := os.ReadFile(lines.Name())
	if laid, isLaid := overlay[lines]; isLaid {
		source = laid
	}
	if err == nil && len(source) != lines.Size() {
		err = fmt.Errorf("%s changed while it was being read; run the command again", lines.Name())
	}
	return &File{Path: lines.Name(), source: source, lines: lines, syntax: syntax}, err
}

// Text returns the original source of a node.
func (f *File) Text(n ast.Node) string {
	return string(f.source[f.lines.Offset(n.Pos()):f.lines.Offset(n.End())])
}

// Line returns the line of a position, as [Position] does.
func (f *File) Line(pos token.Pos) int { return position(f.lines, pos).Line }

// Position heeds only the line directives that stay within the file, which are those that sealing has written.
func Position(fset *token.FileSet, pos token.Pos) token.Position {
	if lines := fset.File(pos); lines != nil {
		return position(lines, pos)
	}
	return token.Position{}
}

func position(lines *token.File, pos token.Pos) token.Position {
	if at := lines.Position(pos); at.Filename == lines.Name() {
		return at
	}
	return lines.PositionFor(pos, false)
}

// Directive returns a comment after which the text has a position.
func (f *File) Directive(pos token.Pos) string {
	at := f.lines.Position(pos)
	if f.lines.Position(f.syntax.FileEnd).Filename == f.Path {
		at.Filename = "" // a path would make the build depend on its directory
	}
	return fmt.Sprintf("/*line %s:%d:%d*/", at.Filename, at.Line, max(1, at.Column))
}

// Open inserts text that starts something. Of several at one place, the first comes first.
func (f *File) Open(pos token.Pos, text string) { f.add(pos, pos, text, f.made+1) }

// Close inserts text that ends something. It comes before what opens at the same place, and the last comes first.
func (f *File) Close(pos token.Pos, text string) { f.add(pos, pos, text, -f.made-1) }

// Replace puts text in place of a stretch that no other change touches.
func (f *File) Replace(from, to token.Pos, text string) {
	newlines := bytes.Count(f.source[f.lines.Offset(from):f.lines.Offset(to)], []byte("\n"))
	if newlines > 0 && !f.KeepColumns { // a directive, because a newline here could end the statement
		text += fmt.Sprintf("/*line :%d:1*/", f.Line(to))
	}
	f.add(from, to, text, 1<<30)
}

func (f *File) add(from, to token.Pos, text string, order int) {
	f.edits = append(f.edits, change{f.lines.Offset(from), f.lines.Offset(to), text, order, f.made})
	f.made++
}

// Mark is a moment in the making of changes.
type Mark int

// Mark returns the present moment.
func (f *File) Mark() Mark { return Mark(f.made) }

// Cut returns a node's text with the changes that were made in it since a mark, and forgets those.
func (f *File) Cut(n ast.Node, since Mark) string {
	start, end := f.lines.Offset(n.Pos()), f.lines.Offset(n.End())
	var inside []change
	first, _ := slices.BinarySearchFunc(f.edits, int(since), func(c change, number int) int { return c.number - number })
	kept := slices.DeleteFunc(f.edits[first:], func(c change) bool {
		isInside := start <= c.start && c.end <= end
		if isInside {
			inside = append(inside, c)
		}
		return isInside
	})
	f.edits = f.edits[:first+len(kept)]
	return string(f.render([]byte(f.Directive(n.Pos())), inside, start, end))
}

func (f *File) render(out []byte, edits []change, at, end int) []byte {
	slices.SortStableFunc(edits, func(a, b change) int { return cmp.Or(a.start-b.start, a.order-b.order) })
	for _, c := range edits {
		out, at = append(append(out, f.source[at:c.start]...), c.text...), c.end
		if f.KeepColumns && at < end {
			out = append(out, f.Directive(f.lines.Pos(at))...)
		}
	}
	return append(out, f.source[at:end]...)
}

// Import adds an import on the line of the package clause.
func (f *File) Import(name, path string) {
	f.Open(f.syntax.Name.End(), fmt.Sprintf("; import %s %q", name, path))
}

// Append adds declarations at the end of the file.
func (f *File) Append(text string) { f.Open(f.syntax.FileEnd, "\n"+text+"\n") }

// Changed reports whether there is anything to apply.
func (f *File) Changed() bool { return len(f.edits) > 0 }

// AllowGenerics raises the file's language version to 1.21, the last before loop variables changed meaning, if its module's is lower.
// module is that version as go.mod writes it. A module that states none is at 1.16, and a file that states one is at 1.21 or later.
func (f *File) AllowGenerics(module string) {
	if f.header != "" || f.syntax.GoVersion != "" || version.Compare("go"+module, "go1.21") >= 0 {
		return
	}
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
func (f *File) Apply() []byte { return Named(f.ApplyUnnamed(), f.Path) }

const unnamed = "//line :1:1\n"

// ApplyUnnamed returns the changed source, which holds no path.
func (f *File) ApplyUnnamed() []byte {
	start := len(f.source) - len(bytes.TrimPrefix(f.source, []byte("\ufeff"))) // a byte-order mark may only come first
	return f.render([]byte(f.header+unnamed), f.edits, start, len(f.source))
}

// Named makes what ApplyUnnamed has returned name a file.
func Named(source []byte, path string) []byte {
	return bytes.Replace(source, []byte(unnamed), fmt.Appendf(nil, "//line %s:1:1\n", path), 1)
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

// IsLowLevel reports whether a function has a directive that a call into ordinary code could break.
func IsLowLevel(n ast.Node) bool {
	decl, ok := n.(*ast.FuncDecl)
	return ok && decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool {
		return strings.HasPrefix(c.Text, "//go:nosplit") || strings.HasPrefix(c.Text, "//go:norace") || strings.HasPrefix(c.Text, "//go:uintptr")
	})
}
