package scaffold

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet"
)

// input is one question to a device, and the fields of the input struct that hold its answers.
type input struct {
	Fields   []field
	Function *types.Func
	Argument *types.Const // the key or button that is asked about
	Last     *types.Const // if that is not constant: the last one, so that the field is an array of them all
	Appends  bool
}

type field struct {
	Name string
	Type types.Type
}

// Read is a place where something from outside reaches the state, or where Update acts on the outside.
type Read struct {
	File     string       `json:"file"`
	Line     int          `json:"line"`
	Cause    hazard.Cause `json:"cause"`
	Message  string       `json:"message"`
	Advice   string       `json:"advice"`
	Fixable  bool         `json:"fixable"`
	Sealable bool         `json:"sealable"`
	Via      string       `json:"via,omitempty"`   // if it is in a dependency: the game's own line that leads there
	Call     string       `json:"call,omitempty"`  // if it asks Ebitengine about a device
	Input    string       `json:"input,omitempty"` // what to write instead of Call
}

type deviceCall struct {
	*ast.CallExpr
	callee *types.Func
	info   *types.Info
}

// addInputs gives the input a field for each device that vet saw the state depend on.
func (d *draft) addInputs(findings []vet.Finding) []Read {
	calls := map[token.Position]deviceCall{}
	for _, pkg := range d.game.own {
		eachCall(pkg, func(_ *ast.FuncDecl, call *ast.CallExpr, callee *types.Func) {
			at := pkg.Fset.Position(call.Pos())
			if path := callee.Pkg().Path(); callee.Signature().Recv() == nil && (path == hazard.Ebitengine || path == hazard.Ebitengine+"/inpututil") {
				calls[token.Position{Filename: at.Filename, Line: at.Line, Column: at.Column}] = deviceCall{call, callee, pkg.TypesInfo}
			}
		})
	}
	reads := []Read{}
	for _, f := range findings {
		read := Read{File: f.File, Line: f.Line, Cause: f.Cause, Message: f.Message, Advice: f.Advice, Fixable: f.Fixable, Sealable: f.Sealable, Via: d.via(f)}
		d.ReadsDevices, d.HasEffects = d.ReadsDevices || f.ReadsDevice(), d.HasEffects || f.Cause == hazard.SideEffect
		if call, found := calls[token.Position{Filename: f.File, Line: f.Line, Column: f.Column}]; found && f.ReadsDevice() {
			read.Call, read.Input = types.ExprString(call.CallExpr), d.addInput(call)
		}
		if f.Cause == hazard.SideEffect {
			read.Advice = "Call " + d.controls.name + ".Emit in its place, and do this in " + windowFile + " when the effect is delivered."
		}
		reads = append(reads, read)
	}
	return reads
}

func (d *draft) via(f vet.Finding) string {
	isOwnFile := func(path string) bool {
		return slices.ContainsFunc(d.game.own, func(pkg *packages.Package) bool { return pkg.Dir == filepath.Dir(filepath.FromSlash(path)) })
	}
	for _, call := range slices.Backward(f.Chain) {
		if isOwnFile(call.File) && !isOwnFile(f.File) {
			return fmt.Sprintf("%s:%d", report.ShortPath(call.File), call.Line)
		}
	}
	return ""
}

// addInput returns the expression that replaces a call, or nothing if no plain field can.
func (d *draft) addInput(call deviceCall) string {
	in, ok := d.inputFor(call)
	if !ok {
		return ""
	}
	if !slices.ContainsFunc(d.Inputs, func(other input) bool { return other.Fields[0].Name == in.Fields[0].Name }) {
		d.Inputs = append(d.Inputs, in)
	}
	targets := in.Targets(d.controls.name + ".Now")
	switch {
	case in.Last != nil:
		return fmt.Sprintf("%s[%s]", targets, types.ExprString(call.Args[0]))
	case in.Appends && !call.info.Types[call.Args[0]].IsNil():
		return fmt.Sprintf("append(%s, %s...)", types.ExprString(call.Args[0]), targets)
	}
	return targets
}

func (d *draft) inputFor(call deviceCall) (in input, ok bool) {
	in.Function = call.callee
	name, isAppend := strings.CutPrefix(strings.TrimPrefix(call.callee.Name(), "Is"), "Append")
	switch {
	case len(call.Args) > 1:
		return in, false
	case len(call.Args) == 1 && isAppend:
		in.Appends = true
	case len(call.Args) == 1:
		kind, isNamed := types.Unalias(call.callee.Signature().Params().At(0).Type()).(*types.Named)
		if !isNamed {
			return in, false
		}
		if in.Argument = d.constantFor(call, kind); in.Argument != nil {
			name = in.Argument.Name() + strings.TrimPrefix(name, kind.Obj().Name())
		} else if in.Last, ok = d.game.engine.Scope().Lookup(kind.Obj().Name() + "Max").(*types.Const); !ok {
			return in, false
		}
	}
	results := call.callee.Signature().Results()
	if results.Len() > 2 || results.Len() > 1 && in.Last != nil {
		return in, false
	}
	for i := range results.Len() {
		t := results.At(i).Type()
		if !isPlain(t) {
			return in, false
		}
		if results.Len() == 1 {
			in.Fields = append(in.Fields, field{name, t})
		} else {
			in.Fields = append(in.Fields, field{name + "XY"[i:i+1], t})
		}
	}
	return in, len(in.Fields) > 0
}

// constantFor returns Ebitengine's name for a call's argument: the one that the game wrote, since keys have several.
func (d *draft) constantFor(call deviceCall, kind types.Type) *types.Const {
	if selector, ok := call.Args[0].(*ast.SelectorExpr); ok {
		if c, ok := call.info.Uses[selector.Sel].(*types.Const); ok && c.Pkg() == d.game.engine {
			return c
		}
	}
	value, scope := call.info.Types[call.Args[0]].Value, d.game.engine.Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if ok && value != nil && c.Exported() && types.Identical(c.Type(), kind) && constant.Compare(c.Val(), token.EQL, value) {
			return c
		}
	}
	return nil
}

func isPlain(t types.Type) bool {
	if list, ok := t.(*types.Slice); ok {
		t = list.Elem()
	}
	_, ok := t.Underlying().(*types.Basic)
	return ok
}

// IsEvent reports whether the answer is of something that has happened in this frame, and not of how things stand.
func (in input) IsEvent() bool {
	name := in.Function.Name()
	return strings.Contains(name, "Just") || name == "AppendInputChars" || name == "Wheel"
}

// Targets lists the input's fields in a variable, as the left side of an assignment.
func (in input) Targets(variable string) string {
	var names []string
	for _, f := range in.Fields {
		names = append(names, variable+"."+f.Name)
	}
	return strings.Join(names, ", ")
}

// TypeName writes a type for the file being written.
func (d *draft) TypeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string { return d.Use(pkg.Path()) })
}
