package layout

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// Limits on a made-up save.
const (
	maxSampleSize = 256 << 20
	// Past this many blocks, only a type that has none yet gets one, so every type is still in the save.
	maxSampleBlocks = 20_000
)

// Rounds returns how many samples it takes for every interface to hold each of its types.
func (l *Layout) Rounds() int {
	rounds := 1
	for _, held := range l.Held {
		rounds = max(rounds, len(held))
	}
	return rounds
}

type sampler struct {
	*Layout
	wire.File
	round  int
	fill   byte
	blocks []sampleBlock
	first  map[sampleKey]int
	at     int // the number of the block that is being written
	err    error
}

type sampleKey struct {
	role  wire.Role
	of    *wire.Type
	count int
}

type sampleBlock struct {
	sampleKey
	parent int
}

// Sample makes up a save with a value at every path. Its numbers are all fill, which is 0 or 1, and are valid as indexes:
// a slice has one more element than that. Interfaces hold the type that the round chooses.
func (l *Layout) Sample(round int, fill byte) ([]byte, error) {
	s := sampler{Layout: l, round: round, fill: fill, blocks: make([]sampleBlock, 1), first: map[sampleKey]int{}}
	s.File = wire.File{Purpose: wire.ForLoading, Roots: l.Roots, SharedNames: l.SharedNames, SharedDigest: l.SharedDigest}
	for _, root := range l.Roots {
		s.add(sampleKey{wire.AsData, root.Type, 1})
	}
	for s.at = 1; s.at < len(s.blocks) && s.err == nil; s.at++ {
		b := s.blocks[s.at]
		s.word(b.count)
		if b.role == wire.AsMap {
			s.values(b.of.Key, 1)
			s.values(b.of.Elem, 1)
		} else {
			s.values(b.of, b.count)
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	return s.Encode(), nil
}

func (s *sampler) word(n int) { s.Records = binary.LittleEndian.AppendUint32(s.Records, uint32(n)) }

func (s *sampler) add(key sampleKey) int {
	if s.first[key] == 0 {
		s.first[key] = len(s.blocks)
	}
	s.blocks = append(s.blocks, sampleBlock{key, s.at})
	return len(s.blocks) - 1
}

// repeated returns an earlier block to use in place of a new one: the nearest on a path that has had two, or any in a full save.
func (s *sampler) repeated(key sampleKey) int {
	if len(s.blocks) > maxSampleBlocks {
		return s.first[key]
	}
	var same []int
	for n := s.at; n != 0; n = s.blocks[n].parent {
		if s.blocks[n].sampleKey == key {
			same = append(same, n)
		}
	}
	if len(same) < 2 {
		return 0
	}
	return same[0]
}

func (s *sampler) values(t *wire.Type, count int) {
	if int64(len(s.Records))+int64(count)*int64(t.Width) > maxSampleSize {
		s.err = errors.New("a save with one element in every slice would have more than 256 MiB")
	}
	for i := 0; i < count && t.Width > 0 && s.err == nil; i++ {
		switch {
		case t.IsSlot():
			s.slot(t, i <= int(s.fill))
		case t.IsGrid():
			s.grid(t)
		default:
			s.value(t)
		}
	}
}

// grid writes a paged.Grid that is as wide and as high as a slice is long.
func (s *sampler) grid(t *wire.Type) {
	for _, f := range t.Fields {
		start := len(s.Records)
		if s.values(f.Type, 1); s.err == nil && f.Type.Kind.IsInteger() {
			s.Records[start]++
		}
	}
}

// slot writes one of an ordered.Pool, which accepts only what it could have made.
func (s *sampler) slot(t *wire.Type, live bool) {
	for _, f := range t.Fields {
		start := len(s.Records)
		switch {
		case f.Name == "Value" && live:
			s.value(f.Type)
		case f.Name == "Value":
			s.zero(f.Type)
		default:
			if s.zero(f.Type); live && f.Type.Kind.IsInteger() {
				s.Records[start] = 1
			}
		}
	}
}

func (s *sampler) zero(t *wire.Type) {
	switch {
	case t.Width == 0:
	case !t.Indirect || t.Kind == wire.Interface || t.Kind.IsRef() && t.Kind != wire.Form:
		s.Records = append(s.Records, make([]byte, t.Width)...)
	case t.Kind == wire.Struct:
		for _, f := range t.Fields {
			s.zero(f.Type)
		}
	case t.Kind == wire.Array:
		for range t.Len {
			s.zero(t.Elem)
		}
	default:
		s.value(t)
	}
}

func (s *sampler) value(t *wire.Type) {
	start := len(s.Records)
	switch kind := t.Kind; {
	case kind == wire.Struct:
		for _, f := range t.Fields {
			s.values(f.Type, 1)
		}
	case kind == wire.Array:
		s.values(t.Elem, t.Len)
	case kind == wire.String:
		s.word(0)
		s.word(0)
	case kind == wire.Interface:
		s.held(t)
	case kind.IsRef():
		s.reference(t)
	case kind == wire.Float32:
		s.Records = binary.LittleEndian.AppendUint32(s.Records, math.Float32bits(float32(s.fill)))
	case kind == wire.Float64:
		s.Records = binary.LittleEndian.AppendUint64(s.Records, math.Float64bits(float64(s.fill)))
	default:
		if s.zero(t); kind == wire.Bool || kind.IsInteger() {
			s.Records[start] = s.fill
		}
	}
}

func (s *sampler) held(iface *wire.Type) {
	var t *wire.Type
	if types := s.Held[iface]; len(types) > 0 {
		t = types[s.round%len(types)]
	}
	isNamesake := func(other *wire.Type) bool { return other != t && other.Name == t.Name }
	if t == nil || t.Kind == wire.Interface || slices.ContainsFunc(s.Dynamic, isNamesake) || !t.Kind.IsRef() && s.repeated(sampleKey{wire.AsBox, t, 1}) != 0 {
		s.zero(iface)
		return
	}
	if !slices.Contains(s.Dynamic, t) {
		s.Dynamic = append(s.Dynamic, t)
	}
	if s.Records = binary.LittleEndian.AppendUint64(s.Records, wire.NameHash(t.Name, 0)); t.Kind.IsRef() {
		s.reference(t)
	} else {
		s.word(s.add(sampleKey{wire.AsBox, t, 1}))
	}
}

func (s *sampler) reference(t *wire.Type) {
	key := sampleKey{role: wire.AsData}
	key.of, key.count = t.Target()
	switch t.Kind {
	case wire.Form:
		if key.role = wire.AsForm; len(s.blocks) > 2*maxSampleBlocks && s.blocks[s.at].role == wire.AsForm {
			s.err = errors.New("its forms hold each other without end")
		}
		s.word(s.add(key))
		return
	case wire.Map:
		key.role, key.of = wire.AsMap, t
	case wire.Slice:
		// Equal entries would be one, and only the last page of a pool may have room.
		if !t.Elem.IsOrderedEntry() && !t.Elem.IsPaging() {
			key.count += int(s.fill)
		}
		if parent := s.blocks[s.at].parent; parent != 0 && s.blocks[parent].of.IsGrid() {
			key.count *= key.count
		}
	}
	switch earlier := s.repeated(key); {
	case key.of.Kind == wire.Opaque:
		s.word(wire.Nil)
	case earlier == 0:
		s.word(s.add(key))
	case t.Kind == wire.Pointer && !t.IsPaging(): // a hook may count on a pointer's being set
		s.word(earlier)
	default:
		s.word(wire.Nil)
	}
}
