package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

var errCut = errors.New("the data ends here; it was cut short")

// Parse checks a file completely, so that nothing which reads the Image need doubt it.
// The Image refers to data.
func Parse(data []byte) (*Image, error) {
	if len(data) < len(magic)+2 || !bytes.HasPrefix(data, []byte(magic)) {
		return nil, fmt.Errorf("these %d bytes do not start as an encoded state does", len(data))
	}
	if got := data[len(magic)]; got != version {
		return nil, fmt.Errorf("the data has format version %d and this build reads version %d; update Lockstep", got, version)
	}
	im := &Image{File: File{Purpose: Purpose(data[len(magic)+1])}}
	r := &reader{rest: data[len(magic)+2:]}
	if err := im.readHeader(r); err != nil {
		return nil, err
	}
	recordsSize, textSize := r.int(), r.int()
	if r.err != nil {
		return nil, fmt.Errorf("the header: %w", r.err)
	}
	im.Records, im.Text = r.upTo(recordsSize), r.upTo(textSize)
	if err := im.readBlocks(recordsSize, textSize); err != nil {
		return nil, err
	}
	im.complete = true
	if err := im.readNotes(r); err != nil {
		return nil, fmt.Errorf("the list of shared memory: %w", err)
	}
	// Last, so that damage which can be traced to a field is reported there.
	switch {
	case len(r.rest) < 8:
		return nil, fmt.Errorf("the final checksum: %w", errCut)
	case len(r.rest) > 8:
		return nil, fmt.Errorf("%d bytes follow the end of the state", len(r.rest)-8)
	case binary.LittleEndian.Uint64(r.rest) != xxh3.Hash(data[:len(data)-8]):
		return nil, errors.New("the data does not match its checksum; it was damaged after it was written")
	}
	return im, nil
}

func (im *Image) readHeader(r *reader) error {
	types, err := readTypes(r)
	if err != nil {
		return err
	}
	im.Types = types
	for range r.count(2) {
		im.Roots = append(im.Roots, Root{r.name(), r.typeIn(types)})
	}
	im.dynamic = map[uint64]*Type{}
	namesakes := map[string]int{}
	for range r.count(1) {
		if t := r.typeIn(types); t != nil {
			im.Dynamic = append(im.Dynamic, t)
			im.dynamic[NameHash(t.Name, namesakes[t.Name])] = t
			namesakes[t.Name]++
		}
	}
	im.SharedNames = r.name()
	if digest := r.bytes(8); digest != nil {
		im.SharedDigest = binary.LittleEndian.Uint64(digest)
	}
	r.require(len(im.Roots) > 0, "it lists no state")
	r.require(im.Purpose == ForLoading || im.Purpose == ForComparing, "it is neither a save nor a capture")
	if r.err != nil {
		return fmt.Errorf("the header: %w", r.err)
	}
	return nil
}

func readTypes(r *reader) ([]*Type, error) {
	types := make([]*Type, r.count(2))
	for i := range types {
		types[i] = new(Type)
	}
	nesting := map[*Type]int{}
	for i, t := range types {
		where := readType(r, t, types, i)
		for _, f := range t.Fields {
			nesting[t] = max(nesting[t], nesting[f.Type]+1)
		}
		if t.Kind == Array {
			nesting[t] = nesting[t.Elem] + 1
		}
		r.require(nesting[t] <= MaxNesting, "it is nested too deeply")
		if r.err != nil {
			return nil, fmt.Errorf("the layout of %q: %w", where, r.err)
		}
	}
	return types, nil
}

// readType returns the name of the last thing that it read, for an error.
func readType(r *reader, t *Type, types []*Type, i int) (where string) {
	kind := r.int()
	t.Name = r.name()
	if r.require(kind < int(kinds), "its kind is unknown"); r.err != nil {
		return t.Name
	}
	t.Kind = Kind(kind)
	t.Width, t.Indirect = t.Kind.Width(), t.Kind == String || t.Kind == Interface || t.Kind.IsRef()
	switch t.Kind {
	case Struct:
		for range r.count(2) {
			f := Field{r.name(), t.Width, r.typeIn(types[:i])}
			if r.require(f.Type != nil && f.Type.Width > 0 && f.Type.Width <= MaxSize-t.Width, "its size is impossible"); r.err != nil {
				return t.Name + "." + f.Name
			}
			t.Fields = append(t.Fields, f)
			t.Width += f.Type.Width
			t.Indirect = t.Indirect || f.Type.Indirect
		}
	case Array:
		t.Len, t.Elem = r.int(), r.typeIn(types[:i])
		if r.require(t.Elem != nil && int64(t.Len)*int64(t.Elem.Width) <= MaxSize, "its size is impossible"); r.err == nil {
			t.Width, t.Indirect = t.Len*t.Elem.Width, t.Elem.Indirect
		}
	case Map:
		t.Key = r.typeIn(types)
	case Form:
		t.Form = r.name()
	}
	if t.Kind.IsRef() {
		t.Elem = r.typeIn(types)
	}
	return t.Name
}

func (im *Image) readNotes(r *reader) error {
	isMemory := func(n int) bool {
		return n >= 1 && n < len(im.Blocks) && (im.Blocks[n].Role == AsRoot || im.Blocks[n].Role == AsData) &&
			!im.Blocks[n].Shared && im.Blocks[n].Size() > 0
	}
	for range r.count(3) {
		a := Alias{r.int(), r.int(), r.int()}
		valid := isMemory(a.Block) && isMemory(a.Host) && a.Block != a.Host && im.Blocks[a.Block].Role == AsData
		if r.require(valid && im.Blocks[a.Block].Host == 0, "it names an impossible block"); r.err == nil {
			im.Blocks[a.Block].Host, im.Blocks[a.Block].Offset = a.Host, a.Offset
			im.Aliases = append(im.Aliases, a)
		}
	}
	for _, a := range im.Aliases {
		r.require(im.Blocks[a.Host].Host == 0, "a host lies inside another block")
	}
	for range r.count(4) {
		s := Spare{r.int(), r.int(), r.int(), r.int()}
		r.require(isMemory(s.Host) && im.Blocks[s.Host].Host == 0, "it names an impossible block")
		im.Spares = append(im.Spares, s)
	}
	im.labels = map[int]string{}
	for range r.count(2) {
		block := r.int()
		im.labels[block] = r.name()
	}
	return r.err
}

// reader keeps its first error, after which it returns zeros.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) require(ok bool, problem string) {
	if !ok && r.err == nil {
		r.err = errDamaged(problem)
	}
}

func (r *reader) int() int {
	n, size := binary.Uvarint(r.rest)
	if size == 0 && r.err == nil {
		r.err = errCut
	}
	if r.require(size > 0 && n <= MaxSize, "a number is out of range"); r.err != nil {
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// count reads the length of a list whose items take at least so many bytes each.
func (r *reader) count(itemSize int) int {
	n := r.int()
	if n > len(r.rest)/itemSize {
		r.err = errCut
		return 0
	}
	return n
}

func (r *reader) bytes(n int) []byte {
	if r.err == nil && n > len(r.rest) {
		r.err = errCut
	}
	if r.err != nil {
		return nil
	}
	return r.upTo(n)
}

func (r *reader) upTo(n int) []byte {
	n = min(n, len(r.rest))
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// name reads text that reports will print, so it must not be able to steer a terminal.
func (r *reader) name() string {
	name := string(r.bytes(r.int()))
	r.require(utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl), "a name is not plain text")
	return name
}

func (r *reader) typeIn(types []*Type) *Type {
	i := r.int()
	if r.require(i < len(types), "it refers to an impossible type"); r.err != nil {
		return nil
	}
	return types[i]
}
