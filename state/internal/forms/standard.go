package forms

import (
	"bytes"
	"container/list"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// BigInt names the form of big.Int: a string of the sign and the big-endian magnitude.
const BigInt = "big.Int/1"

// SyncMap is the form of sync.Map. Snapshots use it too, since the real thing is made of unsafe pointers.
var SyncMap = typed("sync.Map/1", getSyncMap, loadSyncMap)

// These names and layouts are a stored format.
var standard = map[reflect.Type]*Form{
	reflect.TypeFor[big.Int]():         typed(BigInt, getBigInt, LoadBigInt),
	reflect.TypeFor[big.Float]():       typed("big.Float/1", getBigFloat, loadBigFloat),
	reflect.TypeFor[bytes.Buffer]():    typed("bytes.Buffer/1", (*bytes.Buffer).String, loadBuffer),
	reflect.TypeFor[list.List]():       typed("list.List/1", getList, loadList),
	reflect.TypeFor[rand.ChaCha8]():    typed("rand.ChaCha8/1", getChaCha8, loadChaCha8),
	reflect.TypeFor[reflect.Value]():   typed("reflect.Value/1", getValue, loadValue),
	reflect.TypeFor[regexp.Regexp]():   typed("regexp.Regexp/1", getRegexp, loadRegexp),
	reflect.TypeFor[strings.Builder](): typed("strings.Builder/1", (*strings.Builder).String, loadBuilder),
	reflect.TypeFor[sync.Map]():        SyncMap,
	reflect.TypeFor[sync.Once]():       typed("sync.Once/1", getOnce, loadOnce),
	reflect.TypeFor[time.Time]():       typed("time.Time/1", getTime, loadTime),
	reflect.TypeFor[*time.Location]():  typed("time.Location/1", getLocation, loadLocation),
}

// field returns the address of a private field of a standard type.
func field[F, T any](owner *T, name string) *F {
	f, ok := reflect.TypeFor[T]().FieldByName(name)
	if !ok || f.Type != reflect.TypeFor[F]() {
		panic(fmt.Sprintf("state: this Go release has changed %s.%s; update Lockstep", reflect.TypeFor[T](), name))
	}
	return mem.As[F](mem.Add(mem.Of(owner), int(f.Offset)))
}

func getBigInt(x *big.Int) string {
	if x.Sign() < 0 {
		return "-" + string(x.Bytes())
	}
	return "+" + string(x.Bytes())
}

// LoadBigInt sets x from its form.
func LoadBigInt(x *big.Int, form string) error {
	if form == "" || form[0] != '+' && form[0] != '-' {
		return errors.New("the number has no sign")
	}
	*x = big.Int{}
	if x.SetBytes([]byte(form[1:])); form[0] == '-' {
		x.Neg(x)
	}
	return nil
}

type bigFloatForm struct {
	Value     string
	Precision uint32
	Mode      big.RoundingMode
}

func getBigFloat(x *big.Float) bigFloatForm {
	return bigFloatForm{x.Text('p', 0), uint32(x.Prec()), x.Mode()}
}

func loadBigFloat(x *big.Float, form bigFloatForm) error {
	// A decimal exponent would be expanded to the full precision, however short the text.
	magnitude := strings.TrimLeft(form.Value, "+-")
	binary := strings.HasPrefix(magnitude, "0x.") && strings.Contains(magnitude, "p")
	if !binary && magnitude != "0" && magnitude != "Inf" || form.Mode > big.ToPositiveInf {
		return errors.New("the number is malformed")
	}
	*x = big.Float{}
	_, _, err := x.SetPrec(uint(form.Precision)).Parse(form.Value, 0)
	x.SetPrec(uint(form.Precision)).SetMode(form.Mode)
	return err
}

func loadBuffer(b *bytes.Buffer, unread string) error {
	*b = *bytes.NewBufferString(unread)
	return nil
}

func loadBuilder(b *strings.Builder, text string) error {
	b.Reset()
	if text != "" {
		b.WriteString(text)
	}
	return nil
}

// Games keep pointers to elements, so the form lists the elements themselves and not their values.
type listForm struct{ Elements []*list.Element }

func getList(l *list.List) listForm {
	elements := make([]*list.Element, 0, l.Len())
	for e := l.Front(); e != nil; e = e.Next() {
		elements = append(elements, e)
	}
	return listForm{elements}
}

func loadList(l *list.List, form listForm) error {
	root := field[list.Element](l.Init(), "root")
	last, seen := root, map[*list.Element]bool{}
	for _, e := range form.Elements {
		if e == nil || seen[e] || *field[*list.List](e, "list") == nil {
			return errors.New("an element is missing, listed twice or not in a list")
		}
		seen[e] = true
		link(last, e)
		last = e
	}
	link(last, root)
	*field[int](l, "len") = len(form.Elements)
	return nil
}

func link(before, after *list.Element) {
	*field[*list.Element](before, "next") = after
	*field[*list.Element](after, "prev") = before
}

func getChaCha8(c *rand.ChaCha8) string {
	if *c == (rand.ChaCha8{}) { // its own encoding would come back as a seed of zeros
		return ""
	}
	data, _ := c.MarshalBinary() // it cannot fail
	return string(data)
}

func loadChaCha8(c *rand.ChaCha8, form string) error {
	*c = rand.ChaCha8{}
	if form == "" {
		return nil
	}
	return c.UnmarshalBinary([]byte(form))
}

type valueForm struct {
	Addressable bool
	Value       any // a pointer to the value if it is addressable
}

// Unwrap returns what v refers to: a pointer to the value if v is addressable, else the value.
func Unwrap(v reflect.Value) any {
	switch v = mem.Unrestricted(v); {
	case !v.IsValid():
		return nil
	case v.CanAddr():
		return v.Addr().Interface()
	}
	return v.Interface()
}

func getValue(v *reflect.Value) valueForm { return valueForm{v.CanAddr(), Unwrap(*v)} }

func loadValue(v *reflect.Value, form valueForm) error {
	*v = reflect.ValueOf(form.Value)
	if form.Addressable {
		if v.Kind() != reflect.Pointer || v.IsNil() {
			return errors.New("an addressable value has no address")
		}
		*v = v.Elem()
	}
	return nil
}

type regexpForm struct {
	Pattern string
	Longest bool
}

func getRegexp(re *regexp.Regexp) regexpForm {
	return regexpForm{re.String(), *field[bool](re, "longest")}
}

func loadRegexp(re *regexp.Regexp, form regexpForm) error {
	err := re.UnmarshalText([]byte(form.Pattern))
	if form.Longest {
		re.Longest()
	}
	return err
}

func getSyncMap(m *sync.Map) map[any]any {
	entries := map[any]any{}
	for k, v := range m.Range {
		entries[k] = v
	}
	return entries
}

func loadSyncMap(m *sync.Map, entries map[any]any) error {
	m.Clear()
	for k, v := range entries {
		m.Store(k, v)
	}
	return nil
}

func getOnce(o *sync.Once) bool { return !reflect.ValueOf(o).Elem().FieldByName("done").IsZero() }

func loadOnce(o *sync.Once, done bool) error {
	*o = sync.Once{}
	if done {
		o.Do(func() {})
	}
	return nil
}

// Names is what the form of reflect.Type needs from a schema.
type Names interface {
	NameOf(reflect.Type) string
	TypeNamed(string) (reflect.Type, error)
}

// TypeDescriptor is the type behind every reflect.Type.
var TypeDescriptor = reflect.TypeOf(reflect.TypeFor[int]())

// ForTypeDescriptor returns the form of the value inside a reflect.Type: the type's stored name.
func ForTypeDescriptor(names Names) *Form {
	return &Form{
		Name: "reflect.Type/1",
		Type: reflect.TypeFor[string](),
		Get: func(p mem.Ptr) mem.Ptr {
			name := ""
			if v := mem.Value(TypeDescriptor, p); !v.IsNil() {
				name = names.NameOf(v.Interface().(reflect.Type))
			}
			return mem.Of(&name)
		},
		Load: func(p, form mem.Ptr) error {
			t, err := names.TypeNamed(*mem.As[string](form))
			if err == nil {
				mem.Value(TypeDescriptor, p).Set(reflect.ValueOf(t))
			}
			return err
		},
	}
}
