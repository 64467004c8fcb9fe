package wire

import (
	"bytes"
	"errors"
	"fmt"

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
	r := newReader(data[len(magic)+2:])
	if err := im.readHeader(r); err != nil {
		return nil, err
	}
	recordsSize, textSize := r.int(), r.int()
	if r.Err() != nil {
		return nil, fmt.Errorf("the header: %w", r.Err())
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
	case r.Len() < 8:
		return nil, fmt.Errorf("the final checksum: %w", errCut)
	case r.Len() > 8:
		return nil, fmt.Errorf("%d bytes follow the end of the state", r.Len()-8)
	case r.Fixed(8) != xxh3.Hash(data[:len(data)-8]):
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
	im.SharedDigest = r.Fixed(8)
	r.require(len(im.Roots) > 0, "it lists no state")
	r.require(im.Purpose == ForLoading || im.Purpose == ForComparing, "it is neither a save nor a capture")
	if r.Err() != nil {
		return fmt.Errorf("the header: %w", r.Err())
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
		if r.Err() != nil {
			return nil, fmt.Errorf("the layout of %q: %w", where, r.Err())
		}
	}
	return types, nil
}

// readType returns the name of the last thing that it read, for an error.
func readType(r *reader, t *Type, types []*Type, i int) (where string) {
	kind := r.int()
	t.Name = r.name()
	r.require(kind < int(kinds), "its kind is unknown")
	if r.Err() != nil {
		return t.Name
	}
	t.Kind = Kind(kind)
	t.Width, t.Indirect = t.Kind.Width(), t.Kind == String || t.Kind == Interface || t.Kind.IsRef()
	switch t.Kind {
	case Struct:
		for range r.count(2) {
			f := Field{r.name(), t.Width, r.typeIn(types[:i])}
			r.require(f.Type != nil && f.Type.Width > 0 && f.Type.Width <= MaxSize-t.Width, "its size is impossible")
			if r.Err() != nil {
				return t.Name + "." + f.Name
			}
			t.Fields = append(t.Fields, f)
			t.Width += f.Type.Width
			t.Indirect = t.Indirect || f.Type.Indirect
		}
	case Array:
		t.Len, t.Elem = r.int(), r.typeIn(types[:i])
		r.require(t.Elem != nil && int64(t.Len)*int64(t.Elem.Width) <= MaxSize, "its size is impossible")
		if r.Err() == nil {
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
		r.require(valid && im.Blocks[a.Block].Host == 0, "it names an impossible block")
		if r.Err() == nil {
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
		block, text := r.int(), r.name()
		if block != 0 {
			im.labels[block] = text
		} else if err := im.readExtension(text); err != nil {
			return err
		}
	}
	return r.Err()
}
