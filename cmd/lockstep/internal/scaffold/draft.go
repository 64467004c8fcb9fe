package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/lockstep/lockstep/internal/harness/report"
)

//go:embed templates
var templateFiles embed.FS

// draft is what the templates are filled from.
type draft struct {
	game  *game
	taken map[string]bool   // the names that the package declares
	local map[string]bool   // the names that its files import
	used  map[string]string // the imports of the file being written

	controls      controls
	privateTables []string

	Package, Type, Title string
	Constraint           string // of the file that declares the type
	HasLibrary           bool
	CanQuit              bool // older releases of Ebitengine have no Termination
	ReadsDevices         bool
	HasEffects           bool // Update acts on the outside
	New                  constructor
	Inputs               []input
	Tables               []table
}

func newDraft(g *game, hasLibrary bool) (*draft, error) {
	d := &draft{
		game: g, taken: map[string]bool{}, local: map[string]bool{}, HasLibrary: hasLibrary, CanQuit: g.engine.Scope().Lookup("Termination") != nil,
		Package: g.pkg.Name, Type: g.named.Obj().Name(), Title: g.title(), controls: newControls(g.own, g.pkg.Module),
	}
	entries, err := os.ReadDir(g.pkg.Dir)
	if err != nil {
		return nil, err
	}
	// Tests and the files for other systems were not loaded, and their names can clash too.
	for _, entry := range entries {
		if name := d.path(entry.Name()); strings.HasSuffix(name, ".go") {
			if file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments); file != nil && file.Name.Name == d.Package {
				d.noteFile(file)
			}
		}
	}
	return d, nil
}

func (d *draft) noteFile(file *ast.File) {
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			d.taken[f.Name.Name] = d.taken[f.Name.Name] || f.Recv == nil
		} else if group, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				d.noteSpec(file, spec)
			}
		}
	}
}

func (d *draft) noteSpec(file *ast.File, spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		if d.local[path.Base(strings.Trim(spec.Path.Value, "\"`"))] = true; spec.Name != nil {
			d.local[spec.Name.Name] = true
		}
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			d.taken[name.Name] = true
		}
	case *ast.TypeSpec:
		d.taken[spec.Name.Name] = true
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if spec.Name.Name == d.Type && comment.Pos() < file.Package && constraint.IsGoBuild(comment.Text) {
					d.Constraint = comment.Text
				}
			}
		}
	}
}

// Has reports whether the game has one of Ebitengine's optional methods.
func (d *draft) Has(method string) bool {
	return types.NewMethodSet(types.NewPointer(d.game.named)).Lookup(nil, method) != nil
}

// Name returns a name to declare in the package: the wanted one if it is free.
func (d *draft) Name(wanted string) string {
	name := wanted
	for n := 1; d.taken[name] || d.local[name]; n++ {
		name = wanted + strconv.Itoa(n)
	}
	return name
}

// Use imports a package into the file being written, and returns its name there.
func (d *draft) Use(importPath string) string {
	return d.useAs(path.Base(strings.TrimSuffix(importPath, "/v2")), importPath)
}

func (d *draft) useAs(name, importPath string) string {
	for d.taken[name] || d.used[name] != "" && d.used[name] != importPath {
		name += "pkg"
	}
	d.used[name] = importPath
	return name
}

// Lockstep is Use for the library.
func (d *draft) Lockstep(below string) string { return d.Use(path.Join(report.Module, below)) }

// Controls is Use for the package of the input.
func (d *draft) Controls() string { return d.Use(d.controls.importPath) }

// Qualified names a variable in the game's package.
func (d *draft) Qualified(v *types.Var) string {
	if v.Pkg() == d.game.pkg.Types {
		return v.Name()
	}
	return d.useAs(v.Pkg().Name(), v.Pkg().Path()) + "." + v.Name()
}

// Engine is Use for Ebitengine.
func (d *draft) Engine() string { return d.Use(d.game.engine.Path()) }

func (d *draft) path(name string) string { return filepath.Join(d.game.pkg.Dir, name) }

// render returns the package of the input, and some files of the game's package, by their paths.
func (d *draft) render(names ...string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	header := fmt.Sprintf("// Package %s stands between the devices and the game, so that a tick depends only on its input.\npackage %[1]s", d.controls.name)
	if files[d.controls.file], err = d.execute("controls", header); err != nil {
		return nil, err
	}
	for _, name := range names {
		if files[d.path(name)], err = d.execute(strings.TrimSuffix(strings.TrimPrefix(name, "lockstep_"), ".go"), d.header()); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (d *draft) header() string { return d.Constraint + "\n\npackage " + d.Package }

func (d *draft) execute(name, header string) ([]byte, error) {
	if d.used = map[string]string{}; name == "game" || name == "entries" {
		maps.Copy(d.used, d.New.Imports)
	}
	layout, err := template.ParseFS(templateFiles, "templates/"+name+".tmpl")
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	if err := layout.Execute(&body, d); err != nil {
		return nil, err
	}
	return format.Source(fmt.Appendf(nil, "%s\n\n%s\n%s", header, d.imports(), &body))
}

func (d *draft) imports() string {
	if len(d.used) == 0 {
		return ""
	}
	var standard, others string
	for _, name := range slices.Sorted(maps.Keys(d.used)) {
		importPath := d.used[name]
		line := strconv.Quote(importPath) + "\n"
		if name != path.Base(strings.TrimSuffix(importPath, "/v2")) {
			line = name + " " + line
		}
		if top, _, _ := strings.Cut(importPath, "/"); strings.Contains(top, ".") {
			others += line
		} else {
			standard += line
		}
	}
	return "import (\n" + standard + "\n" + others + ")\n"
}
