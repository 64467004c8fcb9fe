package scaffold

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/hazard"
)

func (d *draft) toDo(reads []Read) (steps []string) {
	add := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	if !d.HasLibrary {
		add("Run go mod tidy, and go mod vendor if you use that. The new files import Lockstep, which the module does not have yet.")
	}
	if d.New.todo != "" {
		add("Look over %s in %s. %s", d.Name("newState"), gameFile, d.New.todo)
	}
	for _, place := range d.audioContexts() {
		add("Have the window call audio.NewContext (%s), and keep the players of sounds. A second call panics, and the checks make several games.", place)
	}
	if d.ReadsDevices {
		add("Replace the reads of devices as shown above. Their files must import %q.", d.controls.importPath)
	}
	if d.HasEffects {
		add("Replace the side effects with %s.Emit. Lockstep's docs/guide-adopt.md#sound-and-music shows how.", d.controls.name)
	}
	if step := d.otherPlaces(reads); step != "" {
		add("%s", step)
	}
	for pkg := range packages.Postorder([]*packages.Package{d.game.pkg}) {
		if heading := recipes[pkg.PkgPath]; heading != "" {
			add("The game uses %s, which needs rules of its own. Copy them from Lockstep's docs/libraries.md#%s.", pkg.PkgPath, heading)
		}
	}
	if len(d.privateTables) > 0 {
		add("If the state points to the images or sounds in %s, export the variable, and give it a state.Handles rule in %s.Rules.",
			strings.Join(d.privateTables, ", "), d.Name("Simulation"))
	}
	if held := handlesIn(d.game.named, d.Type, map[types.Type]bool{}); len(held) > 0 {
		add("The state holds images or sounds: %s. Move the sounds out of it. An image can be saved if it comes from a variable that has a state.Handles rule, "+
			"and lockstep check lists those that do not.",
			strings.Join(held, ", "))
	}
	where := "Where the game is started"
	if d.game.start != nil {
		where = "At " + d.place(d.game.start.call.Pos())
	}
	add("%s, give ebiten.RunGame the result of %s instead of the %s. Its seed can be rand.Uint64().", where, d.Name("NewWindow"), d.Type)
	add("Run lockstep vet until it finds nothing. It reads all of the code, and lockstep check judges only what its match runs.")
	return steps
}

// recipes has the headings in the manual of the libraries that need rules.
var recipes = map[string]string{
	"github.com/mlange-42/ark/ecs": "ark",
	"github.com/yohamta/donburi":   "donburi",
	"github.com/yottahmd/donburi":  "donburi",
	"github.com/jakecoffman/cp":    "cp",
	"github.com/jakecoffman/cp/v2": "cp",
}

// otherPlaces says what to do about the findings that are not reads of devices.
func (d *draft) otherPlaces(reads []Read) string {
	others, sealable := 0, 0
	for _, read := range reads {
		if read.Call == "" && read.Cause != hazard.SideEffect {
			others++
		}
		if read.Sealable {
			sealable++
		}
	}
	switch {
	case others == 0:
		return ""
	case sealable == 0:
		return "Mend the other places above."
	}
	return fmt.Sprintf("Mend the other places above. Adding \"Sealed: true\" to %s mends %d of the %d with no edit, and lets callbacks be saved. "+
		"The game is then built with lockstep build (docs/guide-sealed-or-plain.md).", d.Name("Simulation"), sealable, others)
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
