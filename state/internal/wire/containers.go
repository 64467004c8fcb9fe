package wire

import (
	"fmt"
	"strings"
)

// Paths leave out the insides of package ordered's stored forms. They show a Pool as if it were a slice of its
// objects, by handle index, and a Map as if it were a map. A file holds only names, so these go by name.

// containerSteps gives the step to each field of those forms, by the name of the generic type.
var containerSteps = map[string]map[string]string{
	"ordered.poolForm":     {"Pages": ""},
	"ordered.slot":         {"Value": "", "Generation": ".(generation)", "Status": ".(status)"},
	"ordered.mapForm":      {"Entries": ""},
	"ordered.mapFormEntry": {"Value": "", "Key": KeyItself},
}

const (
	pageSize   = 64
	pagePrefix = "*[64]ordered.slot["
)

// FieldStep returns the step to field i of a struct, which is empty for one that paths leave out.
func (t *Type) FieldStep(i int) string {
	if strings.HasPrefix(t.Name, "ordered.") {
		generic, _, _ := strings.Cut(t.Name, "[")
		if step, listed := containerSteps[generic][t.Fields[i].Name]; listed {
			return step
		}
	}
	return "." + t.Fields[i].Name
}

// IsPaging reports whether t is a page of an ordered.Pool or a slot in one, whose numbers mean nothing to a game.
func (t *Type) IsPaging() bool { return strings.HasPrefix(t.Name, pagePrefix) || t.IsSlot() }

// IsSlot reports whether t is a slot of an ordered.Pool.
func (t *Type) IsSlot() bool { return strings.HasPrefix(t.Name, "ordered.slot[") }

// IsGrid reports whether t is what the form of a paged.Grid holds: a width, a height and the cells.
func (t *Type) IsGrid() bool { return t.Kind == Struct && strings.HasPrefix(t.Name, "paged.gridForm[") }

// IsOrderedEntry reports whether t is an entry of an ordered.Map, with a key and a value.
func (t *Type) IsOrderedEntry() bool {
	return strings.HasPrefix(t.Name, "ordered.mapFormEntry[") && len(t.Fields) > 0 && t.Fields[0].Name == "Key"
}

// Element returns the path to v, which is element i of what p leads to.
func (p *Path) Element(i int, v Value, keyStep func(Value) string) *Path {
	var first int
	switch t := v.Type; {
	case t.IsOrderedEntry():
		return p.Then(keyStep(v.Field(0)))
	case strings.HasPrefix(t.Name, pagePrefix):
		return p.Then(fmt.Sprintf("[%d:%d]", i*pageSize, (i+1)*pageSize))
	case t.IsSlot() && p != nil:
		if _, err := fmt.Sscanf(p.step, "[%d:", &first); err == nil {
			return p.parent.Index(first + i)
		}
	}
	return p.Index(i)
}
