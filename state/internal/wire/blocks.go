package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// blockReader finds the blocks in the records. Each is numbered by the first reference to it and stored in
// that order, so its type is known before its records are reached.
type blockReader struct {
	*Image
	at       int // in Records
	current  int
	textUsed int
	textSize int
	// While records are missing, so is all the text, and the cut is reported where the records end.
	recordsWhole bool
	lastPart     map[int]int // of each map that has several blocks
	pointers     []Value     // checked last, when every block's length is known
	err          error
}

func (im *Image) readBlocks(recordsSize, textSize int) error {
	r := &blockReader{Image: im, textSize: textSize, recordsWhole: len(im.Records) == recordsSize, lastPart: map[int]int{}}
	im.Blocks = make([]Block, 1, 1+len(im.Roots))
	for _, root := range im.Roots {
		im.Blocks = append(im.Blocks, Block{Role: AsRoot, Type: root.Type})
	}
	for r.current = 1; r.current < len(im.Blocks) || r.at < recordsSize; r.current++ {
		if r.current == len(im.Blocks) {
			if err := r.startPart(); err != nil {
				return fmt.Errorf("the entries of a map: %w", err)
			}
		}
		if err := r.readBlock(); err != nil {
			return err
		}
	}
	for _, v := range r.pointers {
		if _, count := v.Type.Target(); v.Type.Kind == Pointer && im.Blocks[im.Block(v)].Count != count {
			return im.ErrorAt(v, errDamaged("it points at the wrong number of values"))
		}
	}
	if r.textUsed != textSize {
		return errDamaged("some text belongs to no string")
	}
	return nil
}

func errDamaged(problem string) error { return errors.New(problem + "; the data is damaged") }

func (r *blockReader) word() (uint32, error) {
	if len(r.Records)-r.at < 4 {
		return 0, errCut
	}
	r.at += 4
	return r.Uint32(r.at - 4), nil
}

func (r *blockReader) startPart() error {
	word, err := r.word()
	if err != nil {
		return err
	}
	if int64(word) >= int64(len(r.Blocks)) || r.Blocks[word].Role != AsMap || r.Blocks[word].Shared {
		return errDamaged("they belong to no map")
	}
	owner := int(word)
	r.Blocks[max(owner, r.lastPart[owner])].More = r.current
	r.lastPart[owner] = r.current
	r.Blocks = append(r.Blocks, Block{Role: AsEntries, Type: r.Blocks[owner].Type, Parent: owner})
	return nil
}

func (r *blockReader) readBlock() error {
	if err := r.readHeader(&r.Blocks[r.current]); err != nil {
		r.Blocks[r.current].Count = 0
		return fmt.Errorf("%s: %w", r.BlockPath(r.current), err)
	}
	b := r.Blocks[r.current]
	if left := len(r.Records) - b.Start; !b.Shared && int64(b.Count)*int64(b.Stride()) > int64(left) {
		return fmt.Errorf("%s: %w", r.PathIn(r.current, len(r.Records), nil), errCut)
	}
	r.at += b.Size()
	b.Leaves(IsIndirect, r.check)
	return r.err
}

func (r *blockReader) readHeader(b *Block) error {
	word, err := r.word()
	if err != nil {
		return err
	}
	b.Count = int(word &^ Flag)
	switch flagged := word&Flag != 0; {
	case flagged && b.Role == AsEntries:
		b.Role = AsTies
	case flagged && (b.Role == AsData || b.Role == AsMap):
		host, _ := r.word()
		offset, err := r.word()
		if err != nil {
			return err
		}
		b.Shared, b.Host, b.Offset = true, int(host&^Flag), int(offset&^Flag)
	case flagged, b.Count != 1 && (b.Role == AsRoot || b.Role == AsBox || b.Role == AsForm):
		return errDamaged("its length is impossible")
	}
	b.Start = r.at
	if b.HoldsEntries() && b.Type.Key.Width > MaxSize-b.Type.Elem.Width {
		return errDamaged("its entries are impossible")
	}
	return nil
}

func (r *blockReader) check(v Value) bool {
	var err error
	switch v.Type.Kind {
	case String:
		err = r.checkString(v)
	case Interface:
		err = r.checkInterface(v)
	default:
		err = r.checkRef(v)
	}
	if err != nil {
		r.err = fmt.Errorf("%s: %w", r.PathIn(r.current, v.At, v.Type), err)
	}
	return err == nil
}

func (r *blockReader) checkString(v Value) error {
	start, size := int64(r.Uint32(v.At)), int64(r.Uint32(v.At+4))
	switch {
	case start != int64(r.textUsed) || start+size > int64(r.textSize):
		return errDamaged("its text is out of place")
	case start+size > int64(len(r.Text)) && r.recordsWhole:
		return errCut
	}
	r.textUsed += int(size)
	return nil
}

func (r *blockReader) checkInterface(v Value) error {
	t, ref := r.HeldType(v), r.Uint32(v.At+8)
	switch {
	case t == nil && (binary.LittleEndian.Uint64(r.Records[v.At:]) != 0 || ref != Nil), t != nil && t.Kind == Interface:
		return errDamaged("it holds an unknown type")
	case t == nil:
		return nil
	case t.Kind.IsRef():
		return r.checkRef(Value{t, v.At + 8})
	case int64(ref) != int64(len(r.Blocks)):
		return errDamaged("its value is missing")
	}
	r.Blocks = append(r.Blocks, Block{Role: AsBox, Type: t, Parent: r.current, Slot: v.At + 8})
	return nil
}

func (r *blockReader) checkRef(v Value) error {
	n, kind := r.Uint32(v.At), v.Type.Kind
	if n == Nil && kind != Form || n == EmptySlice && kind == Slice {
		return nil
	}
	want := Block{Role: AsData, Parent: r.current, Slot: v.At}
	want.Type, _ = v.Type.Target()
	switch kind {
	case Map:
		want.Role, want.Type = AsMap, v.Type
	case Form:
		want.Role = AsForm
	case Pointer:
		r.pointers = append(r.pointers, v)
	}
	switch {
	case int64(n) == int64(len(r.Blocks)):
		r.Blocks = append(r.Blocks, want)
	case n == Nil || int64(n) > int64(len(r.Blocks)) || !want.canBe(&r.Blocks[n]):
		return errDamaged("it refers to the wrong thing")
	}
	return nil
}

func (b *Block) canBe(known *Block) bool {
	switch b.Role {
	case AsMap:
		return known.Role == AsMap && known.Type.Key == b.Type.Key && known.Type.Elem == b.Type.Elem
	case AsData:
		return (known.Role == AsData || known.Role == AsRoot) && known.Type == b.Type
	}
	return false
}
