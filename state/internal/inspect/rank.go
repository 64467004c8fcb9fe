package inspect

import (
	"strings"

	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// findings keeps the game's own differences ahead of those in a library's private fields,
// such as the index tables of an ECS, which mostly follow from the others.
type findings struct {
	limit        int
	own, private []Difference
	count        int
}

func (f *findings) list(private bool) *[]Difference {
	if private {
		return &f.private
	}
	return &f.own
}

func (f *findings) result() (found []Difference, more int) {
	found = append(f.own, f.private...) //nolint:gocritic // own is not used again
	found = found[:min(len(found), max(0, f.limit))]
	return found, f.count - len(found)
}

func packageOf(t *wire.Type) string {
	generic, _, _ := strings.Cut(strings.TrimLeft(t.Name, "*[]0123456789"), "[")
	if pkg, _, qualified := strings.Cut(generic, "."); qualified && rules.IsIdentifier(pkg) {
		return pkg
	}
	return ""
}

// isPrivate reports whether a field of a struct is a library's own business, given whether the struct is.
func (d *differ) isPrivate(owner *wire.Type, field string, private bool) bool {
	switch pkg := packageOf(owner); {
	case pkg == "" || d.ownPackage == "":
		return private
	case pkg == d.ownPackage:
		return false
	case pkg == "physics" && field == "Contacts": // the solver's memory of the last step
		return true
	}
	return private || !rules.IsExported(field)
}
