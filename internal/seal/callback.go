package seal

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"unsafe"
)

// A literal's stored name is a stem, one of these, and a digest of its code. Sole says that no other literal has that stem.
const (
	Sole = "#"
	Twin = "@"
)

var digest = regexp.MustCompile(`\}([#@])[0-9a-f]+(-\d+)?`)

// Stem returns a name without its digest, and whether it is the only one with that stem.
func Stem(name string) (stem string, isSole bool) {
	at := digest.FindStringSubmatchIndex(name)
	if at == nil {
		return name, true
	}
	return name[:at[2]] + name[at[1]:], name[at[2]:at[3]] == Sole
}

// keyOf leaves out the digest and the type arguments.
func keyOf(name string) string {
	name, _, _ = strings.Cut(name, "[")
	name, _, _ = strings.Cut(name, "}")
	return name
}

// Captures is a pointer to a generated struct that holds what one function literal captures.
type Captures interface {
	// LockstepCallback returns the literal's stored name, and the function that works on these captures.
	LockstepCallback() (name string, function any)
}

// BindMethod is the name of the generated method that makes a closure of its Captures.
const BindMethod = "LockstepBind"

// Instance is the first field of the Captures of a literal in generic code, and points to them.
// Go compiles such code once for many type arguments, so its address does not tell their type.
type Instance struct{ Self Captures }

// Callback is a function, or a function literal, that a state may hold.
type Callback struct {
	Name     string
	Type     reflect.Type // of the function
	Captures reflect.Type // a pointer to a struct

	plain unsafe.Pointer // the function value, if it captures nothing
}

// closure is the start of what a function value points to. Only one that captures something has the second word.
type closure struct {
	code     uintptr
	captures unsafe.Pointer
}

var (
	byCode     sync.Map // the address of the code, to its *Callback
	byCaptures sync.Map // a reflect.Type, to its *Callback
	byName     = map[string][]*Callback{}

	// shared stands in byCode for all the instances of a literal in generic code.
	shared = new(Callback)
	// nothing is what a plain function captures.
	nothing = unsafe.Pointer(new(struct{}))
)

func closureIn(function any) unsafe.Pointer {
	return (*[2]unsafe.Pointer)(unsafe.Pointer(&function))[1]
}

// AddFunc registers a function that captures nothing.
func AddFunc(name string, function any) {
	c := &Callback{name, reflect.TypeOf(function), reflect.TypeFor[*struct{}](), closureIn(function)}
	if _, known := byCode.LoadOrStore(*(*uintptr)(c.plain), c); !known {
		c.list()
	}
}

// AddClosure registers the literal whose Captures have type t.
func AddClosure(t reflect.Type) {
	captures := reflect.New(t.Elem())
	name, function := captures.Interface().(Captures).LockstepCallback()
	made := (*closure)(closureIn(function))
	if made.captures != captures.UnsafePointer() {
		panic("lockstep: this Go release has changed the layout of closures; update Lockstep")
	}
	c := &Callback{Name: name, Type: reflect.TypeOf(function), Captures: t}
	entry := c
	if _, arguments, isGeneric := strings.Cut(t.Elem().Name(), "["); isGeneric {
		c.Name, entry = fmt.Sprintf("%s[%s", name, arguments), shared
	}
	if _, known := byCaptures.LoadOrStore(t, c); !known {
		byCode.Store(made.code, entry)
		c.list()
	}
}

func (c *Callback) list() {
	mu.Lock()
	defer mu.Unlock()
	byName[keyOf(c.Name)] = append(byName[keyOf(c.Name)], c)
}

// Named returns the callbacks with a name, whatever their digests and type arguments.
func Named(name string) []*Callback {
	mu.Lock()
	defer mu.Unlock()
	return byName[keyOf(name)]
}

// Find returns the callback of a function value that is not nil, and the address of the pointer to its captures.
// The callback is nil for a function that was not registered.
func Find(function unsafe.Pointer) (c *Callback, captures unsafe.Pointer) {
	entry, known := byCode.Load(*(*uintptr)(function))
	if !known {
		return nil, nil
	}
	if c = entry.(*Callback); c.plain != nil {
		return c, unsafe.Pointer(&nothing)
	}
	made := (*closure)(function)
	if c == shared {
		t := reflect.TypeOf((*Instance)(made.captures).Self)
		if entry, known = byCaptures.Load(t); !known {
			AddClosure(t)
			entry, _ = byCaptures.Load(t)
		}
		c = entry.(*Callback)
	}
	return c, unsafe.Pointer(&made.captures)
}

// Bind returns the function value that works on the captures at an address. They may be filled in afterwards.
func (c *Callback) Bind(captures unsafe.Pointer) unsafe.Pointer {
	if c.plain != nil {
		return c.plain
	}
	_, function := reflect.NewAt(c.Captures.Elem(), captures).Interface().(Captures).LockstepCallback()
	return closureIn(function)
}
