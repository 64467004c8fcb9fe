package migrate

import (
	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// capacities is what a file says of the room in its slices. A part that no longer suits the types is passed over.
type capacities struct {
	stored  *wire.Capacities // nil in a save of the first release
	budget  int64
	blocks  map[int]wire.BufferedBlock
	slices  map[int]wire.BufferedSlice // by record
	spares  map[int]wire.Spare
	buffers map[int]buffer
	guessed map[mem.Ptr]bool
}

type buffer struct {
	*pair
	at mem.Ptr
}

func newCapacities(im *wire.Image, fileSize int) capacities {
	c := capacities{
		stored: im.Capacities, budget: load.Budget(fileSize) + extraBudget, blocks: map[int]wire.BufferedBlock{}, slices: map[int]wire.BufferedSlice{},
		spares: map[int]wire.Spare{}, buffers: map[int]buffer{}, guessed: map[mem.Ptr]bool{},
	}
	for _, s := range im.Spares {
		c.spares[s.At] = s
	}
	if c.stored != nil {
		for _, b := range c.stored.Blocks {
			c.blocks[b.Block] = b
		}
		for _, s := range c.stored.Slices {
			c.slices[s.At] = s
		}
	}
	return c
}

// guess returns the capacity that the target had, once, where the file has none.
func (c *capacities) guess(was mem.Slice) int {
	if c.stored != nil || was.Cap == 0 || c.guessed[was.Data] {
		return 0
	}
	c.guessed[was.Data] = true
	return was.Cap
}

// inBuffer returns the address of count elements of block n in its buffer, or nil.
func (l *Loader) inBuffer(n int, p *pair, count int) mem.Ptr {
	if b, listed := l.capacities.blocks[n]; listed && l.regions[n] == nil {
		return l.buffered(b.Buffer, p, b.Index, count)
	}
	return nil
}

func (l *Loader) buffered(number int, p *pair, index, count int) mem.Ptr {
	c := &l.capacities
	stored := c.stored.Buffers[number]
	if p.own.Size == 0 || count == 0 || index > stored.Len-count {
		return nil
	}
	b, made := c.buffers[number]
	if size := int64(stored.Len) * int64(p.own.Size); !made && size <= c.budget {
		b = buffer{p, mem.NewArray(p.own.Go, stored.Len)}
		c.buffers[number], c.budget = b, c.budget-size
		if len(stored.Records) > 0 && l.isIdentical(p) {
			if err := load.FillNumbers(p.own, b.at, stored); err != nil && l.err == nil {
				l.err = err
			}
		}
	}
	if b.pair == nil || b.own != p.own {
		return nil
	}
	return mem.Add(b.at, index*p.own.Size)
}

// setSlice stores s, which the record v stands for, with the room that it had.
func (l *Loader) setSlice(p *pair, to place, v wire.Value, s mem.Slice) {
	slot := mem.As[mem.Slice](to.at)
	widen := func(at mem.Ptr, room int) bool {
		suits := at != nil && room >= s.Len && (s.Len == 0 || s.Data == at)
		if suits {
			*slot = mem.Slice{Data: at, Len: s.Len, Cap: room}
		}
		return suits
	}
	if stored, listed := l.capacities.slices[v.At]; listed && widen(l.buffered(stored.Buffer, p.elem, stored.Index, stored.Cap), stored.Cap) {
		return
	}
	if s.Data == nil {
		if to.was != nil {
			s.Cap = l.capacities.guess(*mem.As[mem.Slice](to.was))
		}
		s.Data = mem.NewArray(p.elem.own.Go, s.Cap)
	}
	*slot = s
	if spare, shares := l.capacities.spares[v.At]; shares {
		l.queue = append(l.queue, func() {
			l.waiting = append(l.waiting, func(lastChance bool) bool {
				at, room := l.locate(spare.Host, spare.Offset, p.elem)
				return widen(at, min(room, spare.Cap)) || lastChance
			})
		})
	}
}
