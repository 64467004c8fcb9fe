// Package released keeps the library's own private types out of what a game stores and agrees on with its peers.
package released

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

const library = "github.com/lockstep/lockstep"

// IsSink reports whether t is probe.Sink, which this package cannot import.
func IsSink(t reflect.Type) bool { return t.Name() == "Sink" && t.PkgPath() == library+"/probe" }

// IsMachinery reports whether t is an exported struct of a package that runs, records or connects games.
func IsMachinery(t reflect.Type) bool {
	path, inLibrary := strings.CutPrefix(t.PkgPath()+"/", library+"/")
	top, _, _ := strings.Cut(path, "/")
	return inLibrary && t.Kind() == reflect.Struct && unicode.IsUpper(rune(t.Name()[0])) &&
		slices.Contains([]string{"", "netplay", "probe", "replay", "state"}, top)
}
