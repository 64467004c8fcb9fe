package spy

import (
	"math"
	"reflect"
)

func valueOf[T any](p *T) reflect.Value { return reflect.ValueOf(p).Elem() }

// Value stands for an expression. It is traced, and if it is pinned every run gets what the reference did.
// It is not inlined, since there is one in nearly every statement.
//
//go:noinline
func Value[T any](site int, v T) T {
	if !isSeen(site) {
		return v
	}
	held := new(T)
	*held = v
	seeValue(site, valueOf(held))
	return *held
}

func isSeen(site int) bool { return comparing.Load() && (tracing.Load() || config.Pinned.Has(site)) }

func seeValue(site int, values ...reflect.Value) {
	mu.Lock()
	defer mu.Unlock()
	e := eventOf(site, values)
	if config.Pinned.Has(site) {
		copied := new(copier).all(values)
		if first := recall(record{passKey(site, 0), e.Bits, &copied}); first.Hash != e.Bits {
			for i, v := range values {
				first.Value.Parts[i].overwrite(v, false)
			}
			e = eventOf(site, values)
		}
	}
	emit(e)
}

func (c *copier) all(values []reflect.Value) (t tree) {
	for _, v := range values {
		t.Parts = append(t.Parts, c.copy(v, 0))
	}
	return t
}

// passes counts the passes through each site since the hook began.
var passes map[uint64]uint64

// passKey names a pass through a site in the same way in every run.
func passKey(site int, arguments uint64) uint64 {
	if passes == nil {
		passes = map[uint64]uint64{}
	}
	key := mix(mix(mix(1, uint64(site)), arguments), uint64(min(call.Run, 1)))
	if config.Pinned.Has(site) {
		noteCounting(key)
	}
	passes[key]++
	return mix(mix(key, uint64(call.Tick)), passes[key])
}

func eventOf(site int, values []reflect.Value) Event {
	e := Event{Site: int32(site), Kind: values[0].Kind()}
	if bits, isNumber := bitsOf(values[0]); isNumber && len(values) == 1 {
		e.Bits = bits
		return e
	}
	for _, v := range values {
		e.Bits = surface(e.Bits, v)
	}
	if e.Kind == reflect.String {
		noteText(e.Bits, values[0].String())
	} else {
		e.Kind = reflect.Invalid
	}
	return e
}

const maxHashedBytes = 4096

// surface hashes a value without following its references, since what they lead to is traced when it is read.
// Bytes are the exception: an encoder may hand them to the game's own writer.
func surface(hash uint64, v reflect.Value) uint64 {
	if bits, isNumber := bitsOf(v); isNumber {
		return mix(hash, bits)
	}
	switch v.Kind() {
	case reflect.Invalid:
	case reflect.Complex64, reflect.Complex128:
		hash = mix(mix(hash, math.Float64bits(real(v.Complex()))), math.Float64bits(imag(v.Complex())))
	case reflect.String:
		hash = mixBytes(mix(hash, uint64(v.Len())), v.String()[:min(v.Len(), maxHashedBytes)])
	case reflect.Struct:
		for i := 0; i < v.NumField() && !isSealed(v.Type()); i++ {
			hash = surface(hash, v.Field(i))
		}
	case reflect.Array:
		for i := range v.Len() {
			hash = surface(hash, v.Index(i))
		}
	case reflect.Slice, reflect.Map:
		if hash = mix(hash, uint64(v.Len())); v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && v.Len() <= maxHashedBytes {
			hash = mixBytes(hash, v.Bytes())
		}
	case reflect.Interface:
		if !v.IsNil() {
			hash = surface(mixBytes(hash, v.Elem().Type().String()), v.Elem())
		}
	default:
		if !v.IsNil() {
			hash = mix(hash, 1)
		}
	}
	return hash
}
