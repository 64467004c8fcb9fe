package sand

// Material is what a cell is made of.
type Material uint8

// The materials. Those that flow come first, from light to heavy, and each sinks through those before it.
const (
	Air Material = iota
	Smoke
	Fire
	Oil
	Water
	Sand

	Wood
	Stone
	Ember // wood that is burning
	Keg   // a part of a barrel
	wall
)

var materialNames = [...]string{"air", "smoke", "fire", "oil", "water", "sand", "wood", "stone", "ember", "barrel", "wall"}

func (m Material) String() string { return materialNames[min(m, wall)] }

// Cell is a material in the low four bits, and a detail in the others: a shade, or how long it has left.
type Cell uint8

const (
	materialBits = 0x0f
	detailShift  = 4
	detailBits   = 0x70
	maxDetail    = detailBits >> detailShift
	// Rows are stepped from the bottom up, so what rises would rise again and again without this mark.
	oddTickBit = 0x80
)

// Material returns what the cell is made of.
func (c Cell) Material() Material { return Material(c & materialBits) }

func (c Cell) detail() uint8 { return uint8(c&detailBits) >> detailShift }

func newCell(m Material, detail uint8) Cell { return Cell(m) | Cell(detail<<detailShift)&detailBits }

// fresh returns a new cell of a material, in one of its shades or with its full life.
func (w *World) fresh(m Material) Cell {
	switch m {
	case Air:
		return 0
	case Fire, Smoke, Ember:
		return newCell(m, maxDetail)
	}
	return newCell(m, uint8(w.rand.Uint32()))
}
