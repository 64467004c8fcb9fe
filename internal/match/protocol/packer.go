package protocol

import (
	"bytes"
	"math/bits"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/seats"
)

// Packer codes a frame by how its inputs differ from a forecast, which makes a crowd's analog inputs small.
//
// It knows no types. It reads each input as one little-endian number, and writes the difference in signed digits, so a field
// that is a little off leaves a small digit at its lowest byte, wherever that lies. All players have the same input
// type, so the digits of one place are alike, and are coded together.
type Packer struct {
	older, old, next Row // next is used only to pack
	log              *Log

	forecast []byte
	other    []byte
	digits   [][]byte // by slot, zigzag-coded
	frame    []byte
}

// NewPacker returns a Packer for a log that started with these slots vacant.
func NewPacker(log *Log, vacant lockstep.Slots) *Packer {
	players := len(log.Tail.Inputs)
	return &Packer{older: NewRow(players, vacant), old: NewRow(players, vacant), next: NewRow(players, vacant), log: log, digits: make([][]byte, players)}
}

func (p *Packer) seek(row *Row, tick int64) {
	for row.Tick < tick {
		p.log.Advance(row)
	}
}

// forecastOf returns a slot's last input, or if moving, the next on the line through its last two.
func (p *Packer) forecastOf(slot int, moving bool) []byte {
	old, older := p.old.Inputs[slot], p.older.Inputs[slot]
	if !moving || len(old) != len(older) {
		return old
	}
	p.forecast = p.forecast[:0]
	carry := 0
	for i := range old {
		carry += 2*int(old[i]) - int(older[i])
		p.forecast = append(p.forecast, byte(carry))
		carry >>= 8
	}
	return p.forecast
}

// subtract appends the digits of input less forecast, and returns about how many bits they take.
func subtract(digits, input, forecast []byte) (_ []byte, size int) {
	carry := 0
	for i := range input {
		carry += int(input[i]) - int(forecast[i])
		digit := int8(carry)
		carry = (carry - int(digit)) >> 8
		zigzag := byte(digit<<1 ^ digit>>7)
		digits, size = append(digits, zigzag), size+bits.Len8(zigzag)
	}
	return digits, size
}

// add turns the digits back into the input, in place.
func add(digits, forecast []byte) {
	carry := 0
	for i, zigzag := range digits {
		carry += int(forecast[i]) + (int(zigzag>>1) ^ -int(zigzag&1))
		digits[i] = byte(carry)
		carry >>= 8
	}
}

// Pack appends the frame of a tick that the log has. Ticks must rise from one call to the next.
func (p *Packer) Pack(b []byte, tick int64) []byte {
	p.seek(&p.older, tick-2)
	p.seek(&p.old, tick-1)
	p.seek(&p.next, tick)
	var resized, coded lockstep.Slots
	givers := p.next.Present &^ p.next.Missed
	for slot := range givers.All() {
		if input, old := p.next.Inputs[slot], p.old.Inputs[slot]; len(input) != len(old) {
			resized |= 1 << slot
		} else if !bytes.Equal(input, old) {
			coded |= 1 << slot
		}
	}
	w := bitWriter{bytes: appendFrame(b, &p.next.Frame, resized)}
	for slot := range givers.All() {
		w.write(uint(bit(coded.Has(slot))), 1)
		if coded.Has(slot) {
			w.write(uint(bit(p.chooseForecast(slot))), 1)
		}
	}
	for place := 0; p.reaching(coded, place) != 0; place++ {
		coded = p.reaching(coded, place)
		p.writePlace(&w, coded, place)
	}
	return w.bytes
}

// chooseForecast works out a slot's digits, against whichever forecast is nearer.
func (p *Packer) chooseForecast(slot int) (moving bool) {
	var still, moved int
	p.digits[slot], still = subtract(p.digits[slot][:0], p.next.Inputs[slot], p.forecastOf(slot, false))
	p.other, moved = subtract(p.other[:0], p.next.Inputs[slot], p.forecastOf(slot, true))
	if moved < still {
		p.digits[slot], p.other = p.other, p.digits[slot]
	}
	return moved < still
}

// reaching returns those of some slots whose inputs have a byte at a place.
func (p *Packer) reaching(slots lockstep.Slots, place int) lockstep.Slots {
	for slot := range slots.All() {
		if place >= len(p.old.Inputs[slot]) {
			slots &^= 1 << slot
		}
	}
	return slots
}

func (p *Packer) writePlace(w *bitWriter, slots lockstep.Slots, place int) {
	var used byte
	for slot := range slots.All() {
		used |= p.digits[slot][place]
	}
	w.write(uint(bit(used != 0)), 1)
	if used == 0 {
		return
	}
	best, least := verbatim, 8*slots.Len()
	for order := range min(verbatim, bits.Len8(used)+1) {
		size := 0
		for slot := range slots.All() {
			size += golombSize(p.digits[slot][place], order)
		}
		if size < least {
			best, least = order, size
		}
	}
	w.write(uint(best), 3)
	for slot := range slots.All() {
		w.golomb(p.digits[slot][place], best)
	}
}

// Unpack returns the plain form of the packed frame that follows the log's last. It is valid until the next call.
func (p *Packer) Unpack(packed []byte) ([]byte, error) {
	p.seek(&p.older, p.log.Last()-1)
	p.seek(&p.old, p.log.Last())
	r, frame := newReader(packed), lockstep.Frame[[]byte]{Inputs: p.digits}
	var changes int64
	changes, frame.Joined, frame.Left, frame.Missed = readHead(&r)
	if !r.require(seats.Check(len(p.digits), p.old.Present, frame.Joined, frame.Left, frame.Missed) == nil, "a join, leave or miss is impossible") {
		return nil, r.Err()
	}
	givers := seats.After(p.old.Present, frame.Joined, frame.Left) &^ frame.Missed
	var resized lockstep.Slots
	for range changes {
		if slot, input := readChange(&r); r.require(givers.Has(slot), "an empty slot has an input") {
			p.digits[slot], resized = append(p.digits[slot][:0], input...), resized|1<<slot
		}
	}
	in := bitReader{bytes: r.Rest()}
	coded := p.readDigits(&in, givers)
	r.require(!in.broken && coded&resized == 0, "a packed frame is cut short, or gives an input twice")
	p.frame = appendFrame(p.frame[:0], &frame, resized|coded)
	return p.frame, r.Err()
}

// readDigits returns the slots whose inputs are coded, and leaves those inputs in digits.
func (p *Packer) readDigits(r *bitReader, givers lockstep.Slots) (coded lockstep.Slots) {
	var moving lockstep.Slots
	for slot := range givers.All() {
		if r.read(1) == 1 {
			coded, moving = coded|1<<slot, moving|lockstep.Slots(r.read(1))<<slot
			p.digits[slot] = append(p.digits[slot][:0], make([]byte, len(p.old.Inputs[slot]))...)
		}
	}
	for place, slots := 0, coded; !r.broken && p.reaching(slots, place) != 0; place++ {
		slots = p.reaching(slots, place)
		if r.read(1) == 1 {
			order := int(r.read(3))
			for slot := range slots.All() {
				p.digits[slot][place] = r.golomb(order)
			}
		}
	}
	for slot := range coded.All() {
		add(p.digits[slot], p.forecastOf(slot, moving.Has(slot)))
	}
	return coded
}
