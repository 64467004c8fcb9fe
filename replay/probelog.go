package replay

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// ProbeLevel is how much a replay keeps of each probe.
type ProbeLevel uint8

// The levels. All but NoProbes need a build with the tag lockstep_probe.
const (
	NoProbes     ProbeLevel = iota
	LightProbes             // the tick, and 32 bits that cover the name and the value
	NormalProbes            // the tick, name, file, line and hash
	FullProbes              // those, the value and the call stack
)

// Probe is one passing of a probe. In a recording, what its [ProbeLevel] leaves out is empty.
type Probe struct {
	Tick  int64        `json:"tick"`
	Name  string       `json:"name,omitempty"`
	Hash  uint64       `json:"hash,string"`
	Value string       `json:"value,omitempty"`
	Stack []probe.Call `json:"stack,omitempty"` // innermost first, so the first is the probe's own line
}

func lightHash(hit *probe.Hit) uint64 { return uint64(uint32(xxh3.HashStringSeed(hit.Name, hit.Hash))) }

// probeEncoder makes the body of a chunk of probes.
type probeEncoder struct {
	level ProbeLevel
	body  []byte
	tick  int64
	names nameTable
}

func (e *probeEncoder) cut() {
	e.body, e.tick = e.body[:0], 0
	clear(e.names.numbers)
}

func (e *probeEncoder) add(tick int64, hit *probe.Hit) {
	e.body, e.tick = binary.AppendUvarint(e.body, uint64(tick-e.tick)), tick
	if e.level == LightProbes {
		e.body = binary.LittleEndian.AppendUint32(e.body, uint32(lightHash(hit)))
		return
	}
	e.body = binary.LittleEndian.AppendUint64(e.names.append(e.body, hit.Name), hit.Hash)
	if e.level == NormalProbes {
		e.body = e.names.appendStack(e.body, hit.Stack(1))
		return
	}
	e.body = chunk.AppendText(e.names.appendStack(e.body, hit.Stack(maxCalls)), hit.Value())
}

// writeProbe adds a probe of the tick that is running.
func (w *Writer) writeProbe(hit *probe.Hit) {
	if w.err != nil {
		return
	}
	if w.probes.add(w.tick+1, hit); len(w.probes.body) >= fullLogSize {
		w.flushProbes()
	}
}

// probeReader has a cursor of its own, because one tick's probes may fill many chunks before its inputs come.
type probeReader struct {
	level  ProbeLevel
	cursor *chunk.Cursor
	buffer []byte
	body   chunk.Fields
	tick   int64
	names  nameTable
}

// next returns the next probe, or nil after the last.
func (r *probeReader) next() (*Probe, error) {
	for r.body.Empty() {
		if err := r.nextChunk(); errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	f := &r.body
	r.tick += f.Count("ticks", MaxTicks+1-r.tick)
	p := &Probe{Tick: r.tick}
	if r.level == LightProbes {
		p.Hash = f.Fixed(4)
	} else {
		p.Name, p.Hash, p.Stack = r.names.read(f), f.Fixed(8), r.names.readStack(f)
	}
	if r.level == FullProbes {
		p.Value = f.Text(maxTextSize)
	}
	return p, f.Err()
}

func (r *probeReader) nextChunk() error {
	if _, err := peekFor(r.cursor, probesChunk); err != nil {
		return err
	}
	payload, err := r.cursor.Take()
	if err != nil {
		return err
	}
	f := chunk.Read(payload)
	r.buffer, err = f.Unpack(maxLogSize, r.buffer)
	r.body, r.tick, r.names.names = chunk.Read(r.buffer), 0, r.names.names[:0]
	return err
}
