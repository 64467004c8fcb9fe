package compact

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/internal/binread"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

const orAnotherType = "; the data is damaged, or was written for another type"

var (
	errShort     = errors.New("the data ends early" + orAnotherType)
	errLong      = errors.New("there are bytes after its end" + orAnotherType)
	errMalformed = errors.New("it is not written as an encoder writes it" + orAnotherType)
	errTooLarge  = errors.New("it would take far more memory than its size allows" + orAnotherType)
	errTooDeep   = fmt.Errorf("it nests references more than %d deep"+orAnotherType, maxDepth)

	readErrors = binread.Errors{Short: errShort, ShortNumber: errShort, LongNumber: errMalformed}
)

type decoder struct {
	binread.Reader
	compiler *plan.Compiler
	held     []*plan.Plan
	depth    int
	budget   int64
}

// Read fills the zero value at an address. It accepts only the bytes that Append would write for the result.
func Read(data []byte, compiler *plan.Compiler, p *plan.Plan, at mem.Ptr) error {
	d := decoder{Reader: binread.New(data, &readErrors), compiler: compiler, budget: budget(len(data))}
	d.value(p, at)
	switch {
	case d.Err() != nil:
		return d.Err()
	case d.Len() > 0:
		return errLong
	case p.Refs:
		// This one test covers the order of keys, repeated keys, repeated type names and all that forms normalise.
		if again, ok := Append(nil, compiler, nil, p, at); !ok || !bytes.Equal(again, data) {
			return errMalformed
		}
	}
	return nil
}

// fixed returns the next n bytes, or zeros if there are too few.
func (d *decoder) fixed(n int) []byte {
	if taken := d.Bytes(n); taken != nil {
		return taken
	}
	return make([]byte, n)
}

// shortestUvarint refuses a number that is padded with zeros, so that a value has only one encoding.
func (d *decoder) shortestUvarint() uint64 {
	before := d.Peek()
	v := d.Uvarint()
	if size := len(before) - d.Len(); size > 1 && before[size-1] == 0 {
		d.Fail(errMalformed)
		return 0
	}
	return v
}

func (d *decoder) text() string {
	n := d.shortestUvarint()
	if n > uint64(d.Len()) {
		d.Fail(errShort)
		return ""
	}
	return string(d.Bytes(int(n)))
}

func (d *decoder) value(p *plan.Plan, at mem.Ptr) {
	switch p.Kind {
	case wire.Void, wire.Opaque:
	case wire.Bool, wire.Int8, wire.Uint8:
		if b := d.Byte(); p.Kind == wire.Bool && b > 1 {
			d.Fail(errMalformed)
		} else {
			*mem.As[uint8](at) = b
		}
	case wire.Int16, wire.Uint16:
		*mem.As[uint16](at) = binary.LittleEndian.Uint16(d.fixed(2))
	case wire.Int32, wire.Uint32, wire.Float32, wire.Complex64:
		for offset := 0; offset < p.Size; offset += 4 {
			*mem.As[uint32](mem.Add(at, offset)) = binary.LittleEndian.Uint32(d.fixed(4))
		}
	case wire.Float64, wire.Complex128:
		for offset := 0; offset < p.Size; offset += 8 {
			*mem.As[uint64](mem.Add(at, offset)) = binary.LittleEndian.Uint64(d.fixed(8))
		}
	case wire.Int64, wire.Uint64:
		d.wideInteger(mem.Value(p.Go, at))
	case wire.String:
		*mem.As[string](at) = d.text()
	case wire.Array:
		d.values(p.Elem, at, p.Wire.Len)
	case wire.Struct:
		for _, f := range p.Fields {
			d.value(f.Plan, mem.Add(at, f.Offset))
		}
	default:
		d.depth++
		if d.depth > maxDepth {
			d.Fail(errTooDeep)
		} else {
			d.reference(p, at)
		}
		d.depth--
	}
}

func (d *decoder) wideInteger(to reflect.Value) {
	unsigned := d.shortestUvarint()
	switch signed := int64(unsigned>>1) ^ -int64(unsigned&1); {
	case to.CanInt() && to.OverflowInt(signed):
		d.Fail(fmt.Errorf("%d does not fit the 32-bit int of this CPU; make the field an int64", signed))
	case to.CanInt():
		to.SetInt(signed)
	case to.OverflowUint(unsigned):
		d.Fail(fmt.Errorf("%d does not fit the 32-bit uint of this CPU; make the field a uint64", unsigned))
	default:
		to.SetUint(unsigned)
	}
}

func (d *decoder) values(p *plan.Plan, at mem.Ptr, count int) {
	for i := 0; i < count && p.Width > 0 && d.Err() == nil; i++ {
		d.value(p, mem.Add(at, i*p.Size))
	}
}

func (d *decoder) afford(p *plan.Plan, count uint64) bool {
	if count > uint64(d.budget/cost(p, 1)) || count >= 1<<31 {
		d.Fail(errTooLarge)
		return false
	}
	d.budget -= cost(p, int(count))
	return d.Err() == nil
}

// fresh reads a value into new memory. The result is not valid after an error.
func (d *decoder) fresh(p *plan.Plan) reflect.Value {
	if !d.afford(p, 1) {
		return reflect.Value{}
	}
	at := mem.New(p.Go)
	d.value(p, at)
	return mem.Value(p.Go, at)
}

var (
	errHandle   = errors.New("it holds the contents of a handle; the data is damaged")
	errCallback = errors.New("it holds a callback; the data is damaged")
)

func (d *decoder) reference(p *plan.Plan, at mem.Ptr) {
	if p.Kind == wire.Form {
		if form := d.fresh(p.Elem); d.Err() == nil {
			if err := p.Form.Load(at, form.Addr().UnsafePointer()); err != nil {
				d.Fail(err)
			}
		}
		return
	}
	switch code := d.shortestUvarint(); {
	case code == 0:
	case p.Handle:
		d.Fail(errHandle)
	case p.IsCallback():
		d.Fail(errCallback)
	case p.Kind == wire.Interface:
		d.boxed(mem.Value(p.Go, at), code)
	case p.Kind == wire.Map:
		d.entries(p, mem.Value(p.Go, at), code-1)
	case p.Kind == wire.Pointer:
		if target := d.fresh(p.Elem); d.Err() == nil {
			*mem.As[mem.Ptr](at) = target.Addr().UnsafePointer()
		}
	case d.afford(p.Elem, code-1):
		list := reflect.MakeSlice(p.Go, int(code-1), int(code-1))
		d.values(p.Elem, list.UnsafePointer(), list.Len())
		mem.Value(p.Go, at).Set(list)
	}
}

func (d *decoder) boxed(to reflect.Value, code uint64) {
	if code == 1 {
		t, err := d.compiler.TypeNamed(d.text())
		if err != nil {
			d.Fail(err)
			return
		}
		d.held = append(d.held, d.compiler.Plan(t))
		code = uint64(len(d.held)) + 1
	}
	if code-2 >= uint64(len(d.held)) {
		d.Fail(errMalformed)
		return
	}
	held := d.held[code-2]
	if held.Go.Kind() == reflect.Interface || !held.Go.Implements(to.Type()) {
		d.Fail(fmt.Errorf("a %s cannot stand in a %s"+orAnotherType, held.Go, to.Type()))
	} else if value := d.fresh(held); d.Err() == nil {
		to.Set(value)
	}
}

func (d *decoder) entries(p *plan.Plan, to reflect.Value, count uint64) {
	to.Set(reflect.MakeMap(p.Go))
	for ; count > 0 && d.Err() == nil; count-- {
		switch key, value := d.fresh(p.Key), d.fresh(p.Elem); {
		case d.Err() != nil:
		case !key.Comparable():
			d.Fail(errMalformed)
		default:
			to.SetMapIndex(key, value)
		}
	}
}
