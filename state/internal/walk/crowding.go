package walk

// crowding finds the few blocks that may overlap another, which is much quicker than sorting them all.
// It paints a bit for each grain of memory that a block covers. A zone is crowded once a bit is painted twice.
type crowding struct {
	slots   []int32 // a position in zones, plus one
	zones   []zone
	crowded bool // any zone is
}

const (
	grainShift = 2
	zoneShift  = 13
	zoneGrains = 1 << (zoneShift - grainShift)
)

type zone struct {
	number  uint64
	crowded bool
	painted [zoneGrains / 64]uint64
}

// Larger blocks are few, so they are not painted but sorted, together with all in the zones that they cover.
const maxPainted = 8 << zoneShift

func (c *crowding) reset() {
	if len(c.slots) == 0 || len(c.slots) > 64*(len(c.zones)+16) {
		c.slots, c.zones = make([]int32, 64), nil
	}
	clear(c.slots)
	c.zones, c.crowded = c.zones[:0], false
}

func (c *crowding) slot(number uint64) *int32 {
	mask := len(c.slots) - 1
	for i := int(number*0x9e3779b97f4a7c15>>33) & mask; ; i = (i + 1) & mask {
		if slot := &c.slots[i]; *slot == 0 || c.zones[*slot-1].number == number {
			return slot
		}
	}
}

// zone is valid until the next call.
func (c *crowding) zone(number uint64) *zone {
	if slot := c.slot(number); *slot != 0 {
		return &c.zones[*slot-1]
	}
	c.zones = append(c.zones, zone{number: number})
	first := len(c.zones) - 1
	if len(c.zones)*3 > len(c.slots) {
		c.slots, first = make([]int32, 2*len(c.slots)), 0
	}
	for i := first; i < len(c.zones); i++ {
		*c.slot(c.zones[i].number) = int32(i + 1)
	}
	return &c.zones[len(c.zones)-1]
}

// paint marks the memory of the blocks that can overlap, and appends those that are too large for that.
func (c *crowding) paint(blocks []block, large []keyed) []keyed {
	var z *zone
	for i := range blocks {
		b := &blocks[i]
		if !canOverlap(b) {
			continue
		}
		if b.Count*b.Plan.Size > maxPainted {
			large = append(large, keyed{address(b.At), int32(i)})
			continue
		}
		for grain, last := address(b.At)>>grainShift, (end(b)-1)>>grainShift; grain <= last; {
			if z == nil || grain/zoneGrains != z.number {
				z = c.zone(grain / zoneGrains)
			}
			to := min(last, grain|63)
			word, mask := &z.painted[grain%zoneGrains/64], (2<<(to%64)-1)&^(uint64(1)<<(grain%64)-1)
			if *word&mask != 0 {
				z.crowded, c.crowded = true, true
			}
			*word |= mask
			grain = to + 1
		}
	}
	return large
}

// suspects appends at least the blocks that overlap another.
func (c *crowding) suspects(blocks []block, list []keyed) []keyed {
	c.reset()
	list = c.paint(blocks, list)
	for _, item := range list {
		b := &blocks[item.item]
		for number := address(b.At) >> zoneShift; len(c.zones) > 0 && number <= (end(b)-1)>>zoneShift; number++ {
			if slot := *c.slot(number); slot != 0 {
				c.zones[slot-1].crowded, c.crowded = true, true
			}
		}
	}
	for i := 0; c.crowded && i < len(blocks); i++ {
		b := &blocks[i]
		if !canOverlap(b) || b.Count*b.Plan.Size > maxPainted {
			continue
		}
		for number := address(b.At) >> zoneShift; number <= (end(b)-1)>>zoneShift; number++ {
			if c.zones[*c.slot(number)-1].crowded {
				list = append(list, keyed{address(b.At), int32(i)})
				break
			}
		}
	}
	return list
}
