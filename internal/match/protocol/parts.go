package protocol

// A datagram's plain frames are of use only if the player has all before them, so each datagram repeats every frame that is
// not acknowledged. Where that would be too much, it holds parts instead: packed frames, or pieces of large ones, which a
// player can keep in any order.
const (
	// PartWindow is how many ticks after the last that a player has may go as parts.
	PartWindow = 64
	// MaxParts is how many parts one frame may have.
	MaxParts = 8
	// PartSize is the most that one holds.
	PartSize = DownRoom - 8
)

// Part is a packed frame, or a piece of one.
type Part struct {
	Tick         int64
	Index, Count int
	Data         []byte
}

// Append appends the part to those of a datagram. previous is the tick of the part before it, or the datagram's After.
func (p *Part) Append(b []byte, previous int64) []byte {
	if p.Tick == previous+1 && p.Count == 1 {
		return append(appendCount(b, 2*len(p.Data)), p.Data...)
	}
	b = appendCount(appendCount(b, 2*len(p.Data)+1), p.Tick-previous)
	return append(append(b, byte(p.Index*MaxParts+p.Count-1)), p.Data...)
}

func readPart(r *reader, previous int64) Part {
	head, p := int(r.count(2*PartSize+1)), Part{Tick: previous + 1, Count: 1}
	if head&1 != 0 {
		p.Tick = previous + r.count(PartWindow)
		place := int(r.Byte())
		p.Index, p.Count = place/MaxParts, place%MaxParts+1
		r.require(p.Index < p.Count, "a part lies outside its frame")
	}
	p.Data = r.Bytes(head >> 1)
	return p
}

// Reassembly keeps the parts that have arrived until their frames can go on a log.
type Reassembly struct {
	log    *Log
	packer *Packer
	frames *[PartWindow]partialFrame // nil until a part comes, as none does in a small match
	whole  []byte
}

type partialFrame struct {
	tick    int64
	count   int
	missing uint8 // a bit for each part
	parts   [MaxParts][]byte
}

// NewReassembly returns the Reassembly of the packer's log.
func NewReassembly(packer *Packer) Reassembly { return Reassembly{log: packer.log, packer: packer} }

// Add keeps a datagram's parts, and returns the tick of the last.
func (a *Reassembly) Add(after int64, parts []byte) (last int64, err error) {
	if a.frames == nil {
		a.frames = new([PartWindow]partialFrame)
	}
	r := newReader(parts)
	for last = after; !r.Empty(); {
		p := readPart(&r, last)
		last = p.Tick
		if r.Err() != nil || p.Tick <= a.log.Last() || p.Tick > a.log.Last()+PartWindow {
			continue
		}
		f := &a.frames[p.Tick%PartWindow]
		if f.tick != p.Tick {
			f.tick, f.count, f.missing = p.Tick, p.Count, 1<<p.Count-1
		}
		if r.require(f.count == p.Count, "the parts of a frame disagree on their number") {
			f.parts[p.Index], f.missing = append(f.parts[p.Index][:0], p.Data...), f.missing&^(1<<p.Index)
		}
	}
	return last, r.Err()
}

func (a *Reassembly) complete(tick int64) *partialFrame {
	if a.frames != nil {
		if f := &a.frames[tick%PartWindow]; f.tick == tick && f.missing == 0 {
			return f
		}
	}
	return nil
}

// Drain puts on the log all frames that are complete and have no gap before them.
func (a *Reassembly) Drain() error {
	for f := a.complete(a.log.Last() + 1); f != nil; f = a.complete(a.log.Last() + 1) {
		a.whole = a.whole[:0]
		for _, part := range f.parts[:f.count] {
			a.whole = append(a.whole, part...)
		}
		frame, err := a.packer.Unpack(a.whole)
		if err != nil {
			return err
		}
		if _, err := a.log.Merge(f.tick, frame); err != nil {
			return err
		}
	}
	return nil
}

// Drop forgets the frames that wait.
func (a *Reassembly) Drop() { a.frames = nil }

// Ahead returns the frames that wait, as [UpHead] has them.
func (a *Reassembly) Ahead() (ahead uint64) {
	for i := int64(0); i < PartWindow && a.frames != nil; i++ {
		ahead |= bit(a.complete(a.log.Last()+1+i) != nil) << i
	}
	return ahead
}
