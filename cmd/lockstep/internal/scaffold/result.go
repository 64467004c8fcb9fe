package scaffold

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/vet"
)

// Result is what was found and written. Its JSON is the command's --json output.
type Result struct {
	OK      bool     `json:"ok"`
	Package string   `json:"package"` // where the files are, as an argument for the other commands
	Type    string   `json:"type"`
	Update  string   `json:"update"` // its file and line
	Files   []string `json:"files"`
	Reads   []Read   `json:"reads"`
	Unseen  []string `json:"unseen"`
	ToDo    []string `json:"todo"`
}

func (d *draft) result(files map[string][]byte, reads []Read, found *vet.Report) *Result {
	g := d.game
	r := &Result{OK: true, Package: short(g.pkg.Dir), Type: g.String(), Update: d.place(g.update.Pos()), Reads: reads, Unseen: []string{}}
	if filepath.IsAbs(r.Package) {
		r.Package = g.pkg.PkgPath
	} else if r.Package != "." {
		r.Package = "./" + filepath.ToSlash(r.Package)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		r.Files = append(r.Files, short(path))
	}
	for i, f := range found.Findings {
		if text, isNew := files[f.File]; isNew && !d.HasLibrary { // vet read a shorter file
			reads[i].Line = 1 + slices.IndexFunc(strings.Split(string(text), "\n"), func(line string) bool { return strings.TrimSpace(line) == f.Source })
		}
		reads[i].File = short(f.File)
	}
	for _, skip := range found.Skipped {
		r.Unseen = append(r.Unseen, skip.Why)
	}
	for _, unseen := range found.Unseen {
		r.Unseen = append(r.Unseen, unseen.Path+": "+unseen.Why)
	}
	r.ToDo = d.toDo(reads)
	return r
}

func (d *draft) toDo(reads []Read) (steps []string) {
	add := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	if !d.HasLibrary {
		add("Run go mod tidy, and go mod vendor if you use that. The new files import Lockstep, which the module does not have yet.")
	}
	if d.New.todo != "" {
		add("Look over %s in %s. %s", d.Name("newState"), gameFile, d.New.todo)
	}
	for _, place := range d.audioContexts() {
		add("Move audio.NewContext (%s) to a package variable. A second call panics, and the checks make several games.", place)
	}
	if d.ReadsDevices {
		add("Give Update the parameter (in %s), pass it t.Inputs[0] in %s, and replace the reads of devices as shown above.", d.Name("Input"), d.Name("stepState"))
	}
	if slices.ContainsFunc(reads, func(r Read) bool {
		return r.Input != "" && filepath.Dir(r.File) != filepath.Dir(short(d.path(inputFile)))
	}) {
		add("Some of those reads are in packages that %s imports, so they cannot name %s. Move that type to a package that they can import.", d.Package, d.Name("Input"))
	}
	if slices.ContainsFunc(reads, func(r Read) bool { return r.Call == "" }) {
		add("Mend the other places above. A sealed build mends many with no edit (docs/sealed.md).")
	}
	if held := handlesIn(d.game.named, d.Type, map[types.Type]bool{}); len(held) > 0 {
		add("The state holds images or sounds: %s. Move them to a package variable, and if the state must point to them, name it in a state.Handles rule in %s.Rules.",
			strings.Join(held, ", "), d.Name("Simulation"))
	}
	where := "Where the game is started"
	if d.game.start != nil {
		where = "At " + d.place(d.game.start.call.Pos())
	}
	add("%s, give ebiten.RunGame the result of %s instead of the %s.", where, d.Name("NewWindow"), d.Type)
	add("Run lockstep vet until it finds nothing. It reads all of the code, and lockstep check judges only what its match runs.")
	return steps
}

// audioContexts returns where an audio context may be made again for each game.
func (d *draft) audioContexts() (places []string) {
	for _, pkg := range d.game.own {
		eachCall(pkg, func(in *ast.FuncDecl, call *ast.CallExpr, callee *types.Func) {
			runsOnce := in == nil || in.Recv == nil && in.Name.Name == "init"
			if !runsOnce && callee.FullName() == hazard.Ebitengine+"/audio.NewContext" && (pkg.Name != "main" || pkg == d.game.pkg) {
				places = append(places, d.place(call.Pos()))
			}
		})
	}
	return places
}

// handlesIn returns the paths from a type to the engine's images and sounds. It cannot see behind an interface.
func handlesIn(t types.Type, path string, seen map[types.Type]bool) (paths []string) {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if pkg := named.Obj().Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), hazard.Ebitengine) {
			if slices.Contains([]string{"Image", "Shader", "Player", "Context"}, named.Obj().Name()) {
				return []string{path}
			}
			return nil
		}
		if seen[named] {
			return nil
		}
		seen[named] = true
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return handlesIn(t.Elem(), path, seen)
	case interface{ Elem() types.Type }:
		return handlesIn(t.Elem(), path+"[]", seen)
	case *types.Struct:
		for field := range t.Fields() {
			paths = append(paths, handlesIn(field.Type(), path+"."+field.Name(), seen)...)
		}
	}
	return paths
}

func (d *draft) place(pos token.Pos) string {
	at := d.game.pkg.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", short(at.Filename), at.Line)
}

func short(path string) string {
	dir, _ := os.Getwd() // without it the path stays whole
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// Text writes the result for people.
func (r *Result) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "The game is %s, and its Update is at %s.\n\n", r.Type, r.Update)
	for _, file := range r.Files {
		fmt.Fprintf(&b, "wrote %s\n", file)
	}
	if len(r.Reads) == 0 {
		b.WriteString("\nNothing from outside was seen to reach its state.\n")
	}
	var causes []hazard.Cause
	for _, read := range r.Reads {
		if !slices.Contains(causes, read.Cause) {
			causes = append(causes, read.Cause)
			r.writeCause(&b, read.Cause)
		}
	}
	for _, unseen := range r.Unseen {
		fmt.Fprintf(&b, "\nunseen: %s\n", unseen)
	}
	b.WriteString("\nLeft to do by hand:\n")
	for i, step := range r.ToDo {
		fmt.Fprintf(&b, "  %d. %s\n", i+1, step)
	}
	return plain.Lines(b.String())
}

// shownOfCause keeps a game's hundreds of products from burying the rest. Reads of devices are all shown.
const shownOfCause = 5

func (r *Result) writeCause(b *strings.Builder, cause hazard.Cause) {
	reads := slices.DeleteFunc(slices.Clone(r.Reads), func(read Read) bool { return read.Cause != cause })
	fmt.Fprintf(b, "\n%s, in %s:\n", cause, report.Count(len(reads), "place"))
	var advice []string
	for i, read := range reads {
		if i == shownOfCause && cause != hazard.Environment {
			fmt.Fprintf(b, "  and %d more, which lockstep vet lists\n", len(reads)-i)
			break
		}
		text, cure := read.Message, read.Advice
		switch {
		case read.Input != "":
			text, cure = read.Call+" becomes "+read.Input, ""
		case read.Call != "":
			text, cure = read.Call+" has no field yet", "Add what is missing to "+inputFile+"."
		case read.Fixable:
			text, cure = text+" (fixable)", "lockstep vet --fix mends those that are fixable."
		}
		fmt.Fprintf(b, "  %s:%d: %s\n", read.File, read.Line, text)
		if cure != "" && !slices.Contains(advice, cure) {
			advice = append(advice, cure)
		}
	}
	for _, cure := range advice {
		fmt.Fprintf(b, "  %s\n", cure)
	}
}
