package load

import (
	"errors"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// bufferBudget returns the memory that the capacities in a file may ask for. They take next to no bytes there.
// A buffer beyond it is no error, since a sound game can have one: its slices load as if the file had no capacities.
func bufferBudget(fileSize int) int64 { return 64<<20 + 256*int64(fileSize) }

var errBuffer = errors.New("it does not fit the capacity that it is said to have; the data is damaged")

// buffers is the arrays behind the slices that have room to grow.
type buffers struct {
	known   bool // the file has capacities
	allMade bool
	budget  int64
	list    []buffer
	blocks  map[int]wire.BufferedBlock
	slices  map[int]wire.BufferedSlice // by record
}

type buffer struct {
	wire.Buffer
	plan *plan.Plan // set by its first user
	at   mem.Ptr    // nil if it is over the budget
}

func (l *loader) readExtensions(fileSize int) {
	if len(l.im.Untyped) > 0 {
		l.pointers = make(map[int]wire.Untyped, len(l.im.Untyped))
	}
	for _, p := range l.im.Untyped {
		l.pointers[p.At] = p
	}
	c := l.im.Capacities
	if c == nil {
		return
	}
	l.buffers = buffers{
		known: true, budget: bufferBudget(fileSize),
		blocks: make(map[int]wire.BufferedBlock, len(c.Blocks)), slices: make(map[int]wire.BufferedSlice, len(c.Slices)),
	}
	for _, b := range c.Buffers {
		l.buffers.list = append(l.buffers.list, buffer{Buffer: b})
	}
	for _, b := range c.Blocks {
		l.buffers.blocks[b.Block] = b
	}
	for _, s := range c.Slices {
		l.buffers.slices[s.At] = s
	}
}

// guessesBlock reports whether a block that is in no buffer should have the capacity that the target had.
func (b *buffers) guessesBlock(n int) bool {
	_, listed := b.blocks[n]
	return listed || !b.known
}

// guessesSlice is guessesBlock for an empty slice.
func (b *buffers) guessesSlice(at int) bool {
	_, listed := b.slices[at]
	return listed || !b.known
}

// inBuffer returns the address of count values from an index in a buffer, or nil if the buffer is over the budget.
func (l *loader) inBuffer(number int, p *plan.Plan, index, count int) (mem.Ptr, error) {
	b := &l.buffers.list[number]
	if b.plan != nil && b.plan != p || p.Size == 0 || count == 0 || index > b.Len-count {
		return nil, errBuffer
	}
	if b.plan == nil {
		b.plan = p
		if err := l.allocateBuffer(b); err != nil {
			return nil, err
		}
	}
	if b.at == nil {
		return nil, nil
	}
	return mem.Add(b.at, index*p.Size), nil
}

func (l *loader) allocateBuffer(b *buffer) error {
	p := b.plan
	if int64(b.Len) > l.buffers.budget/int64(p.Size) {
		return nil
	}
	l.buffers.budget -= int64(b.Len) * int64(p.Size)
	b.at = mem.NewArray(p.Go, b.Len)
	if len(b.Records) == 0 {
		return nil
	}
	return FillNumbers(p, b.at, b.Buffer)
}

// FillNumbers loads the stored elements of a buffer into memory with room for them all.
func FillNumbers(p *plan.Plan, at mem.Ptr, b wire.Buffer) error {
	if !p.Flat || int64(len(b.Records)) != int64(b.Len)*int64(p.Width) {
		return errBuffer
	}
	for i := range b.Len {
		if _, err := fillNumbers(&p.Parts[0], mem.Add(at, i*p.Size), b.Records[i*p.Width:]); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) placeInBuffer(n int) (placed bool, err error) {
	stored, listed := l.buffers.blocks[n]
	if !listed {
		return false, nil
	}
	b := &l.blocks[n]
	b.at, err = l.inBuffer(stored.Buffer, b.plan, stored.Index, b.count)
	return b.at != nil, err
}

// sliceOfBuffer gives s the capacity of the slice whose record is at an offset, if the file has it.
func (l *loader) sliceOfBuffer(elem *plan.Plan, at int, s *mem.Slice) (kept bool, err error) {
	stored, listed := l.buffers.slices[at]
	if !listed {
		return false, nil
	}
	data, err := l.inBuffer(stored.Buffer, elem, stored.Index, stored.Cap)
	switch {
	case data == nil:
		return false, err
	case s.Len > stored.Cap || s.Len > 0 && s.Data != data:
		return false, errBuffer
	}
	s.Data, s.Cap = data, stored.Cap
	return true, nil
}
