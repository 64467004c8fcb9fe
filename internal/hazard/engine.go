package hazard

import (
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

// Of is [Lookup] for a function, and also covers Ebitengine. There one that answers, with more than an error, reads a device.
// One that does not acts on it, unless it draws an image.
func Of(name string, answers bool) (Row, bool) {
	rest, isEngines := strings.CutPrefix(name, Ebitengine)
	if !isEngines {
		return Lookup(name)
	}
	dot := strings.LastIndex(rest, ".")
	owner, member := rest[:dot], rest[dot+1:]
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
