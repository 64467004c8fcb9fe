// Package rulefile writes a Go file of the rules that register a game's types.
//
// It writes no other kind. A registration changes nothing that is compared, and any other rule could hide state.
package rulefile

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/toolbox"
)

const (
	heading   = "// Written by lockstep check --write-rules, which adds to this file and removes nothing."
	statePath = report.Module + "/state"
	template  = heading + `

package %s

import %s%q

// %[4]s lets another process load the types that this game keeps in interfaces. Give it to the Game:
//
//	Rules: %[4]s,
//
// or, beside other rules:
//
//	Rules: slices.Concat(%[4]s, []state.Rule{...}),
var %[4]s = []%[5]s.Rule{
}
`
)

var registration = regexp.MustCompile(`\.Register\[(.*)\]\("(.*)"\)$`)

// IsOurs reports whether a file's contents came from this package.
func IsOurs(source []byte) bool { return bytes.Contains(source, []byte(heading)) }

// Game is the source that the file has to compile with.
type Game struct {
	Package *packages.Package
	All     []*packages.Package // it and its dependencies
	// ByName is set if the game's library has state.RegisterNamed.
	ByName bool
}

// File is a rules file.
type File struct {
	Source   []byte
	Variable string
	Added    int
	LeftOut  []string // types that only a name could register, where the library cannot do that
}

type writer struct {
	Game
	fset *token.FileSet
	file *ast.File
	// imports has the name of each import path, and fresh the paths that the file lacks so far.
	imports map[string]string
	fresh   []string
	stored  map[string]string // the type that has each stored name
}

// Add returns the earlier file, or a new one if that is empty, with a rule for each type that it lacks.
func Add(earlier []byte, game Game, missing []toolbox.UnregisteredType) (File, error) {
	w := &writer{Game: game, fset: token.NewFileSet(), imports: map[string]string{}, stored: map[string]string{}}
	if len(earlier) == 0 {
		name, alias := w.freeName("state"), ""
		if name != "state" {
			alias = name + " "
		}
		earlier = fmt.Appendf(nil, template, game.Package.Name, alias, statePath, w.freeName("registeredTypes"), name)
	}
	variable, list, err := w.parse(earlier)
	if err != nil {
		return File{}, err
	}
	result := File{Variable: variable}
	var known, added []string
	for _, rule := range list.Elts {
		known = append(known, types.ExprString(rule))
		if match := registration.FindStringSubmatch(known[len(known)-1]); match != nil {
			w.stored[match[2]] = match[1]
		}
	}
	for _, t := range missing {
		if rule := w.rule(t); rule == "" {
			result.LeftOut = append(result.LeftOut, t.Name)
		} else if !slices.Contains(known, rule) {
			known, added = append(known, rule), append(added, rule+",\n")
		}
	}
	slices.Sort(added)
	end := w.fset.Position(list.Rbrace).Offset
	if last := len(list.Elts) - 1; last >= 0 && w.fset.Position(list.Elts[last].End()).Offset == end {
		earlier, end = slices.Concat(earlier[:end], []byte(",\n"), earlier[end:]), end+2
	}
	result.Added = len(added)
	result.Source, err = w.withImports(slices.Concat(earlier[:end], []byte(strings.Join(added, "")), earlier[end:]))
	return result, err
}

// parse reads the file's imports, and finds its list of rules.
func (w *writer) parse(source []byte) (variable string, list *ast.CompositeLit, err error) {
	if w.file, err = parser.ParseFile(w.fset, "rules.go", source, parser.ParseComments); err != nil {
		return "", nil, err
	}
	for _, spec := range w.file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if w.imports[path] = w.packageName(path); spec.Name != nil {
			w.imports[path] = spec.Name.Name
		}
	}
	for n := range ast.Preorder(w.file) {
		if spec, ok := n.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			if list, ok := spec.Values[0].(*ast.CompositeLit); ok && types.ExprString(list.Type) == "[]"+w.imports[statePath]+".Rule" {
				return spec.Names[0].Name, list, nil
			}
		}
	}
	return "", nil, errors.New("its list of rules is gone; put that back, or choose another file")
}

func (w *writer) withImports(source []byte) ([]byte, error) {
	if _, _, err := w.parse(source); err != nil {
		return nil, err
	}
	for _, path := range w.fresh {
		alias := w.imports[path]
		if alias == w.packageName(path) {
			alias = ""
		}
		astutil.AddNamedImport(w.fset, w.file, alias, path)
	}
	var out bytes.Buffer
	if err := format.Node(&out, w.fset, w.file); err != nil {
		return nil, err
	}
	return format.Source(out.Bytes())
}

func (w *writer) find(path string) *packages.Package {
	if path == "main" && w.Package.Name == "main" { // as reflection has it
		return w.Package
	}
	if i := slices.IndexFunc(w.All, func(p *packages.Package) bool { return p.PkgPath == path }); i >= 0 {
		return w.All[i]
	}
	return nil
}

func (w *writer) packageName(path string) string {
	if pkg := w.find(path); pkg != nil {
		return pkg.Name
	}
	return path[strings.LastIndex(path, "/")+1:]
}

// freeName returns a name that the package does not declare and the file does not import.
func (w *writer) freeName(base string) string {
	for n, name := 2, base; ; n, name = n+1, fmt.Sprint(base, n) {
		taken := w.Package.Types.Scope().Lookup(name) != nil
		for _, imported := range w.imports {
			taken = taken || imported == name
		}
		if !taken {
			return name
		}
	}
}

// rule returns the source that registers a type, or "" if there is none.
func (w *writer) rule(t toolbox.UnregisteredType) string {
	library, pkg := w.imports[statePath], w.find(t.Package)
	if pkg == nil || !declares(pkg, t.Name) || pkg != w.Package && !isImportable(pkg, t.Name) {
		if !w.ByName {
			return ""
		}
		name := t.Name
		if t.Package != "" {
			name = t.Package + "." + name
		}
		return fmt.Sprintf("%s.RegisterNamed(%q)", library, name)
	}
	written := t.Name
	if pkg != w.Package {
		if w.imports[pkg.PkgPath] == "" {
			w.imports[pkg.PkgPath], w.fresh = w.freeName(pkg.Name), append(w.fresh, pkg.PkgPath)
		}
		written = w.imports[pkg.PkgPath] + "." + t.Name
	}
	// The name that it is stored under without a rule, so that checksums stay, unless a namesake has taken that.
	stored := pkg.Name + "." + t.Name
	if owner, taken := w.stored[stored]; taken && owner != written {
		stored = pkg.PkgPath + "." + t.Name
	}
	w.stored[stored] = written
	return fmt.Sprintf("%s.Register[%s](%q)", library, written, stored)
}

// declares reports whether a name can only mean one type of a package, which is neither generic nor local to a function.
func declares(pkg *packages.Package, name string) bool {
	object, ok := pkg.Types.Scope().Lookup(name).(*types.TypeName)
	if !ok {
		return false
	}
	for id, other := range pkg.TypesInfo.Defs {
		if _, isType := other.(*types.TypeName); isType && id.Name == name && other != object {
			return false
		}
	}
	named, ok := object.Type().(*types.Named)
	return ok && named.Obj() == object && named.TypeParams().Len() == 0
}

func isImportable(pkg *packages.Package, name string) bool {
	return token.IsExported(name) && !slices.Contains(strings.Split(pkg.PkgPath, "/"), "internal")
}
