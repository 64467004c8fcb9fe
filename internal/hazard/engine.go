package hazard

import (
	"go/types"
	"slices"
	"strings"
)

// Ebitengine is the import path of the engine whose names are judged by rule, since each release adds some.
const Ebitengine = "github.com/hajimehoshi/ebiten/v2"

const noWindow = "the harness has no window, so its answer never changes"

var (
	engineClock  = Row{Fault: ReadsClock, Declined: noWindow}
	engineDevice = Row{Fault: Fault{Environment, "reads this machine's keys, cursor, window or sound",
		"Read it in the front end, and pass it to Step as part of the player's input."}, Declined: noWindow}
	engineEffect = Row{Fault: ActsOutside, Declined: givesNoAnswer}
)

// Of is [Lookup] for a name whose declaration is at hand, which also covers Ebitengine. There a function
// with results reads a device, and one with none acts on it, unless it makes or draws an image.
func Of(name string, object types.Object) (Row, bool) {
	f, isFunction := object.(*types.Func)
	rest, isEngines := strings.CutPrefix(name, Ebitengine)
	if !isFunction || !isEngines {
		return Lookup(name)
	}
	owner, member := rest[:strings.LastIndex(rest, ".")], f.Name()
	results := f.Signature().Results()
	answers := results.Len() > 0 && results.At(0).Type().String() != "error"
	switch {
	case owner == ".Image":
		return engineDevice, slices.Contains([]string{"At", "RGBA64At", "ReadPixels"}, member) // graphics cards differ
	case !slices.Contains([]string{"", "/inpututil", "/audio.Player", "/exp/textinput.Field"}, owner),
		strings.HasPrefix(member, "New"), strings.HasPrefix(member, "RunGame"), member == "TPS", member == "MaxTPS":
		return Row{}, false
	case member == "Tick" || answers && strings.HasSuffix(member, "PS"):
		return engineClock, true
	case answers:
		return engineDevice, true
	}
	return engineEffect, true
}
