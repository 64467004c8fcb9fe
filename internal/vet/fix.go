package vet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

const byteOrderMark = "\ufeff"

// Change is a file before and after its fixes.
type Change struct {
	Path     string
	Old, New []byte
}

// Changes works out the fixes for a report's findings, and writes nothing.
func (r *Report) Changes() ([]Change, error) {
	fixes := map[string][]summary.Fix{}
	for _, f := range r.Findings {
		if f.Fixable {
			fixes[f.File] = append(fixes[f.File], f.fix)
		}
	}
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(fixes)) {
		old, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		mended, err := mend(old, fixes[path])
		if err != nil {
			return nil, fmt.Errorf("cannot fix %s, and nothing was changed: %w", path, err)
		}
		changes = append(changes, Change{path, old, mended})
	}
	return changes, nil
}

// Write replaces the file in one step, so that an interruption cannot leave half of it.
func (c Change) Write() error {
	path, err := filepath.EvalSymlinks(c.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only; make it writable and run the command again", c.Path)
	}
	draft := path + ".lockstep"
	if err := errors.Join(os.WriteFile(draft, c.New, info.Mode().Perm()), os.Chmod(draft, info.Mode().Perm())); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}

// mend applies fixes to a file and formats it, keeping its line ends and its byte-order mark.
func mend(source []byte, fixes []summary.Fix) ([]byte, error) {
	edited, err := applyEdits(source, fixes)
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", edited, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	var needed []summary.Import
	var doubtful []string
	for _, fix := range fixes {
		needed, doubtful = append(needed, fix.Imports...), append(doubtful, fix.Drops)
	}
	for _, added := range needed {
		astutil.AddNamedImport(fset, file, added.Name, added.Path)
	}
	for _, spec := range slices.Clone(file.Imports) {
		if path, _ := strconv.Unquote(spec.Path.Value); slices.Contains(doubtful, path) && !astutil.UsesImport(file, path) {
			astutil.DeleteNamedImport(fset, file, importName(spec), path)
		}
	}
	var out bytes.Buffer
	if err := format.Node(&out, fset, file); err != nil {
		return nil, err
	}
	mended := out.Bytes()
	if len(needed) > 0 { // standard imports go first, in a group of their own
		if mended, err = imports.Process("", mended, &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8}); err != nil {
			return nil, err
		}
	}
	if bytes.HasPrefix(source, []byte(byteOrderMark)) {
		mended = append([]byte(byteOrderMark), mended...)
	}
	if 2*bytes.Count(source, []byte("\r\n")) > bytes.Count(source, []byte("\n")) {
		return bytes.ReplaceAll(mended, []byte("\n"), []byte("\r\n")), nil
	}
	return mended, nil
}

func importName(spec *ast.ImportSpec) string {
	if spec.Name == nil {
		return ""
	}
	return spec.Name.Name
}

// applyEdits nests fixes that start at one place: the one that ends last goes outside.
func applyEdits(source []byte, fixes []summary.Fix) ([]byte, error) {
	type ranked struct {
		summary.Edit
		rank int
	}
	var edits []ranked
	for _, fix := range fixes {
		extent := fix.Edits[len(fix.Edits)-1].End - fix.Edits[0].Start
		for _, e := range fix.Edits {
			switch {
			case strings.HasPrefix(e.Text, ")"):
				edits = append(edits, ranked{e, extent - 2*len(source)})
			case e.Start == e.End:
				edits = append(edits, ranked{e, -extent})
			default:
				edits = append(edits, ranked{e, 1})
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b ranked) int { return cmp.Or(a.Start-b.Start, a.rank-b.rank) })
	var out []byte
	at := 0
	for _, e := range edits {
		if e.Start < at || e.End > len(source) {
			return nil, errors.New("it changed while it was being read; run the command again")
		}
		out, at = append(append(out, source[at:e.Start]...), e.Text...), e.End
	}
	return append(out, source[at:]...), nil
}
