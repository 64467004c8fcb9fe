package trial

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// A shape is what decides the cure for a part, beside how much it changes.
type shape struct {
	typ       reflect.Type // behind any pointers and interfaces
	name      string       // of the field
	places    int          // how many values the path stands for
	elements  int          // in all of them, if they are collections
	isPointer bool
	isRagged  bool   // it has rows of different lengths
	library   string // the module that lays it out, or the objects in it, unless that is the game's
}

func (p part) shape() shape {
	values := follow(p.values)
	s := shape{typ: p.typ, name: p.name(), places: len(values), isPointer: p.typ.Kind() == reflect.Pointer}
	for _, v := range values {
		s.typ = v.Type()
		if isCollection(s.typ) {
			s.elements += v.Len()
		}
	}
	if isList(s.typ) && s.typ.Elem().Kind() == reflect.Slice {
		rows := elementsOf(values)
		s.isRagged = slices.ContainsFunc(rows, func(row reflect.Value) bool {
			return row.Kind() == reflect.Slice && rows[0].Kind() == reflect.Slice && row.Len() != rows[0].Len()
		})
	}
	objects := values
	if isCollection(s.typ) && isReference(s.typ.Elem().Kind()) {
		objects = follow(elementsOf(values))
	}
	if len(objects) > 0 && objects[0].Kind() == reflect.Struct && !p.isOwn(objects[0].Type()) {
		s.library = moduleOf(objects[0].Type())
	}
	return s
}

func isPaged(t reflect.Type) bool { return t.PkgPath() == report.Module+"/paged" }

const (
	leastPaged = 64 << 10 // bytes
	many       = 32       // objects
)

var cacheName = regexp.MustCompile(`(?i:cache|scratch)|(^(memo|lookup|tmp|temp)|Memo|Lookup|Tmp|Temp)s?($|[^a-z])`)

// cure returns the advice that fits a field, or nothing.
func (s shape) cure(f job.FieldCost) string {
	switch cells := s.cells(); {
	case cacheName.MatchString(s.name):
		return `If it is a cache, as its name says, tag it lockstep:"-" or give it a state.Skip rule, and empty or rebuild it in Game.Restored.`
	case isPaged(s.typ):
		return "It costs only the pages that a tick writes. Write fewer cells, or keep those that change close together."
	case f.Changed == 0 && s.places == 1:
		advice := "It never changed. If it is the same in every match, move it to a package variable with a state.Shared rule."
		if cells != nil && f.Bytes >= leastPaged {
			advice += " If not, keep it in a " + s.container(cells) + "." + pagedTerms
		}
		return advice
	case s.library == report.Module:
		return ""
	case s.library != "":
		return "Its layout is up to " + s.library + ", so only holding less in it helps."
	case cells != nil && f.Bytes/max(1, s.places) >= leastPaged:
		return s.cureForCells(cells, f)
	}
	return s.cureForObjects()
}

// cells returns the element type of a list, or of a list of rows, if it has no pointers.
func (s shape) cells() reflect.Type {
	if !isList(s.typ) {
		return nil
	}
	cell := s.typ.Elem()
	if s.hasRows() {
		cell = cell.Elem()
	}
	if !isFlat(cell) {
		return nil
	}
	return cell
}

// hasRows takes a short array, such as a colour, for a cell.
func (s shape) hasRows() bool {
	row := s.typ.Elem()
	return row.Kind() == reflect.Slice || row.Kind() == reflect.Array && row.Len() >= many
}

const pagedTerms = " That needs a size that is fixed in advance, and indices in place of stored pointers to its cells."

func (s shape) container(cell reflect.Type) string {
	if s.hasRows() && s.isRagged {
		return fmt.Sprintf("paged.Array[%s] that has the rows end to end", cell)
	}
	if s.hasRows() {
		return fmt.Sprintf("paged.Grid[%s]", cell)
	}
	return fmt.Sprintf("paged.Array[%s]", cell)
}

func (s shape) cureForCells(cell reflect.Type, f job.FieldCost) string {
	switch {
	case f.Changed <= f.Bytes/50:
		return "Little of it changes. Keep it in a " + s.container(cell) + ", which saves, restores and hashes only the pages that were written." + pagedTerms
	case f.Changed <= f.Bytes/4:
		return "If the cells that change lie close together, keep it in a " + s.container(cell) + ", which costs only the pages that were written." + pagedTerms
	}
	return "Much of it changes in every tick, so pages would not help. Use smaller types, or move what seldom changes to a list of its own."
}

func (s shape) cureForObjects() string {
	switch {
	case s.places >= many && s.typ.Kind() == reflect.Struct && s.isPointer:
		return "Each is an object of its own. Hold it by value, or by its index in one slice."
	case s.places >= many && s.typ.Kind() == reflect.String:
		return "Every checksum reads each string. Keep a number, and look the text up when it is needed."
	case !isCollection(s.typ):
		return ""
	}
	element := s.typ.Elem()
	switch {
	case s.places >= many && s.typ.Kind() != reflect.Array:
		return "There are many small ones, each an object of its own. Use an array of a fixed size, or keep all their elements in one slice."
	case s.elements < many:
		return ""
	case s.typ.Kind() == reflect.Map && isReference(element.Kind()):
		return "A map is slow to save and hash, and each entry is an object of its own. Keep the values in a slice or an ordered.Pool, and refer to them by index or handle."
	case s.typ.Kind() == reflect.Map && !isFlat(element):
		return "A map is slow to save and hash. Keep the entries in a slice, and refer to them by index."
	case s.typ.Kind() == reflect.Map:
		return "A map is slow to save and hash. Keep the entries in a slice, or in a paged.Grid if the keys are the cells of an area."
	case element.Kind() == reflect.Pointer:
		return fmt.Sprintf("Each element is an object of its own. Keep the values in a []%s or an ordered.Pool, and refer to them by index or handle.", element.Elem())
	case element.Kind() == reflect.Interface:
		return "Each element is an object of its own. Keep the values in one slice for each type, and refer to them by index."
	case element.Kind() == reflect.Slice:
		return "Each row is an object of its own. Keep all their elements in one slice."
	case element.Kind() == reflect.Struct && !isFlat(element):
		return "Its elements hold pointers, strings or slices, so each must be visited. With numbers and indices in their place it is one block."
	}
	return ""
}

func cureForVariables(f job.FieldCost) string {
	if f.Changed == 0 {
		return "They never changed. Give a table that is the same in every match a state.Shared rule, in place of state.Global."
	}
	return "Give any of them that never changes a state.Shared rule, in place of state.Global."
}

func cureForPointees(job.FieldCost) string {
	return "Their functions run for every save and checksum. Have them allocate little, and return slices where they can, which are quicker than maps."
}
