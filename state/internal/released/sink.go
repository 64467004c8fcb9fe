package released

import (
	_ "embed"
	"regexp"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/state/internal/layout"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A file lists every type that its root leads to, even through a nil pointer, and peers compare that list. Every Tick
// leads to probe.Sink, and so to the insides of a Schema. The first release listed those as they were then.
//
//go:embed sink.layout
var sinkText string

var sink = sync.OnceValue(func() *wire.Type {
	parsed, err := layout.Parse(sinkText)
	if err != nil {
		panic("state: sink.layout is damaged: " + err.Error())
	}
	return parsed.Roots[0].Type
})

// private matches the names that no game can have shared with the Sink. A game's own rules.Kind is another type.
var private = regexp.MustCompile(`\b(rules|plan|walk|wire|snap|mem|forms|bulk|state)\.|\[(walker|saver)\]`)

// Substitute makes a file that holds no Sink describe that type as the first release did. live is this build's description.
func Substitute(f *wire.File, live *wire.Type) {
	c := copier{copies: map[*wire.Type]*wire.Type{live: new(wire.Type)}, byName: map[string]*wire.Type{}}
	f.Dynamic = slices.Clone(f.Dynamic) // the walker goes on using its list
	for i := range f.Roots {
		f.Roots[i].Type = c.copy(f.Roots[i].Type)
	}
	for i := range f.Dynamic {
		f.Dynamic[i] = c.copy(f.Dynamic[i])
	}
	c.inSink = true
	*c.copies[live] = *c.copy(sink())
}

// copier copies graphs of types, which their owners share between goroutines.
type copier struct {
	copies map[*wire.Type]*wire.Type
	byName map[string]*wire.Type // the game's own types
	inSink bool
}

func (c *copier) copy(t *wire.Type) *wire.Type {
	if t == nil || c.copies[t] != nil {
		return c.copies[t]
	}
	// A type such as string is listed once, for the game and the Sink alike.
	if own := c.byName[t.Name]; c.inSink && own != nil && own.Kind == t.Kind && !private.MatchString(t.Name) {
		return own
	}
	copied := *t
	c.copies[t] = &copied
	if !c.inSink {
		c.byName[t.Name] = &copied
	}
	copied.Key, copied.Elem, copied.Fields = c.copy(t.Key), c.copy(t.Elem), slices.Clone(t.Fields)
	for i, f := range t.Fields {
		copied.Fields[i].Type = c.copy(f.Type)
	}
	return &copied
}
