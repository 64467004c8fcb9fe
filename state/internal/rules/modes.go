package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Type returns the mode of every value of type t. A rule for a whole type covers pointers to it too.
func (s *Set) Type(t reflect.Type) Mode {
	mode := Compared
	if isLock(t) {
		mode = Skipped
	}
	for _, r := range s.exempt {
		if len(r.Fields) == 0 && (r.matches(t) || t.Kind() == reflect.Pointer && r.matches(t.Elem())) {
			mode = max(mode, r.Mode)
		}
	}
	return mode
}

// Field is a struct field as the schema sees it.
type Field struct {
	Name   string
	Type   reflect.Type
	Offset int
	Mode   Mode
}

// Fields returns the fields of the struct type t. They can be used even when there is an error.
func (s *Set) Fields(t reflect.Type) ([]Field, error) {
	var fields []Field
	var problem error
	for f := range t.Fields() {
		mode, _, err := parseTag(t, f)
		if err != nil {
			problem = err
		}
		if mode == Added && s.includes(t, f.Name) {
			mode = Compared
		}
		for _, r := range s.exempt {
			if r.matches(t) && slices.Contains(r.Fields, f.Name) {
				mode = max(mode, r.Mode)
			}
		}
		field := Field{f.Name, f.Type, int(f.Offset), max(mode, s.Type(f.Type))}
		if f.Name != "_" {
			fields = append(fields, adaptStandardField(t, field))
		}
	}
	for _, r := range s.exempt {
		if r.Hidden && r.matches(t) && problem == nil {
			problem = checkFields(r, t)
		}
	}
	return fields, problem
}

func parseTag(owner reflect.Type, f reflect.StructField) (mode Mode, former []string, err error) {
	tag := f.Tag.Get("lockstep")
	switch tag {
	case "":
		return Compared, nil, nil
	case "added":
		return Added, nil, nil
	case "-":
		return Skipped, nil, nil
	}
	for option := range strings.SplitSeq(tag, ",") {
		switch name, isFormer := strings.CutPrefix(option, "was="); {
		case option == "unhashed":
			mode = Unhashed
		case isFormer && isFieldPath(name):
			former = append(former, name)
		default:
			return Compared, nil, fmt.Errorf(`%s.%s has the tag lockstep:%q; use "-" or "unhashed", or "was=name" for a former name`, owner, f.Name, tag)
		}
	}
	return mode, former, nil
}

func adaptStandardField(owner reflect.Type, f Field) Field {
	switch {
	case owner.PkgPath() == "sync/atomic" && strings.HasPrefix(owner.Name(), "Pointer[") && f.Type.Kind() == reflect.UnsafePointer:
		f.Type = pointeeOfAtomic(owner)
	case owner.PkgPath() == "container/list" && owner.Name() == "Element" && (f.Name == "next" || f.Name == "prev"):
		f.Mode = max(f.Mode, Derived)
	case owner.PkgPath() == "reflect" && strings.HasSuffix(owner.Name(), "Header") && f.Name == "Data": // an address, as a number
		f.Mode = max(f.Mode, Derived)
	}
	return f
}

// pointeeOfAtomic finds T in atomic.Pointer[T], which declares a field of type [0]*T.
func pointeeOfAtomic(t reflect.Type) reflect.Type {
	for f := range t.Fields() {
		if f.Type.Kind() == reflect.Array {
			return f.Type.Elem()
		}
	}
	panic("state: this Go release has changed the layout of atomic.Pointer; update Lockstep")
}

// Between ticks these hold nothing that a game can depend on, and restoring one could break the runtime.
func isLock(t reflect.Type) bool {
	return t.PkgPath() == "sync" && slices.Contains([]string{"Mutex", "RWMutex", "WaitGroup", "Pool", "notifyList", "copyChecker"}, t.Name())
}

// foreign lists, by package, the struct types that stand for something outside the process's Go memory,
// or that other goroutines change. An empty list means all of them.
var foreign = map[string][]string{
	"context":      nil,
	"database/sql": {"DB", "Conn", "Tx", "Stmt", "Rows"},
	"embed":        nil,
	"log":          nil,
	"log/slog":     {"Logger", "TextHandler", "JSONHandler"},
	"net":          {"TCPConn", "UDPConn", "UnixConn", "IPConn", "TCPListener", "UnixListener", "Resolver", "pipe"},
	"net/http":     {"Client", "Server", "Transport", "ServeMux"},
	"crypto/tls":   {"Conn"},
	"os":           {"File", "Process", "Root"},
	"os/exec":      {"Cmd"},
	"runtime":      nil,
	"syscall/js":   nil,
	"testing":      nil,
	"time":         {"Timer", "Ticker"},
	"weak":         nil,

	"github.com/hajimehoshi/ebiten/v2":         {"Image", "Shader"},
	"github.com/hajimehoshi/ebiten/v2/audio":   {"Context", "Player"},
	"github.com/hajimehoshi/ebiten/v2/text/v2": {"GoTextFaceSource", "GoXFace"},
}

// IsOpaque reports whether values of type t cannot be entered.
func IsOpaque(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Pointer:
		// C memory is not the collector's, and may be freed between a save and a restore.
		return isHandle(t.Elem()) || strings.HasPrefix(t.Elem().Name(), "_Ctype_")
	}
	return isHandle(t)
}

func isHandle(t reflect.Type) bool {
	if t.PkgPath() == "runtime/cgo" {
		return true
	}
	names, listed := foreign[t.PkgPath()]
	return listed && t.Kind() == reflect.Struct && (names == nil || slices.Contains(names, t.Name()))
}
