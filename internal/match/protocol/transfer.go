package protocol

// Content is what a transfer holds.
type Content uint8

// The contents.
const (
	Level      Content = iota // the setup's
	Snapshot                  // from Sim.Marshal
	Capture                   // from Sim.Capture
	AgreedSums                // from tick 0 to a snapshot
	DesyncFile
)

// Request asks a player for a transfer. One of no bytes declines.
type Request struct {
	Content Content
	ID      int
	Tick    int64
}

func (*Request) kind() kind { return kindRequest }

func (r *Request) layout(f *fields) {
	number(f, &r.Content, int64(Capture))
	f.serial(&r.ID)
	f.tick(&r.Tick)
}

// Piece is a part of a transfer. Pieces are small, so that other messages can pass between them.
type Piece struct {
	Content      Content
	ID           int // of the request, the load's epoch or the desync's serial
	Size, Offset int
	Data         []byte

	// Chunk marks a piece of revision 1, which may be of any length, and may be a part of a compressed block.
	Chunk      bool
	Compressed bool // Offset is where the block begins
	Within     int  // how much of the compressed block came before
	More       bool // the compressed block goes on
}

const pieceSize = 16 << 10

func (p *Piece) kind() kind {
	if p.Chunk {
		return kindChunk
	}
	return kindPiece
}

func (p *Piece) layout(f *fields) {
	number(f, &p.Content, int64(DesyncFile))
	f.serial(&p.ID)
	number(f, &p.Size, MaxLogSize)
	number(f, &p.Offset, MaxLogSize)
	if p.Chunk {
		f.flag(&p.Compressed)
		number(f, &p.Within, blockSize)
		f.flag(&p.More)
	}
	f.tail(&p.Data)
	f.require(!f.reading || p.wellSized(), "a piece has the wrong size")
	f.require(!f.reading || p.Compressed || p.Within == 0 && !p.More, "a plain piece claims to be a part of a compressed block")
}

func (p *Piece) wellSized() bool {
	most := min(pieceSize, p.Size-p.Offset)
	if !p.Chunk || most <= 0 {
		return len(p.Data) == most && !p.Compressed
	}
	return len(p.Data) > 0 && len(p.Data) <= most
}

// Assembly puts a transfer together. Its memory grows with what has arrived, never with what is claimed.
type Assembly struct {
	head  Piece
	data  []byte
	block []byte
}

// Add takes a piece, and returns the whole once it is complete. A first piece abandons what came before.
func (a *Assembly) Add(p *Piece) (whole []byte, complete bool, err error) {
	if p.Offset == 0 && p.Within == 0 {
		*a = Assembly{head: Piece{Content: p.Content, ID: p.ID, Size: p.Size}}
	}
	if p.Content != a.head.Content || p.ID != a.head.ID || p.Size != a.head.Size || p.Offset != len(a.data) || p.Within != len(a.block) {
		return nil, false, malformed("the pieces of a transfer are out of order")
	}
	switch {
	case !p.Compressed:
		a.data = append(a.data, p.Data...)
	case p.More:
		a.block = append(a.block, p.Data...)
	default:
		a.data, err = decompress(a.data, append(a.block, p.Data...), min(blockSize, p.Size-p.Offset))
		a.block = a.block[:0]
	}
	if len(a.data) < p.Size || err != nil {
		return nil, false, err
	}
	whole, *a = a.data, Assembly{}
	return whole, true, nil
}

// Progress returns how much has arrived of a transfer of a content, or zeros if none is under way.
func (a *Assembly) Progress(content Content) (received, size int) {
	if a.head.Content != content {
		return 0, 0
	}
	return len(a.data), a.head.Size
}
