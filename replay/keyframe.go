package replay

import (
	"encoding/binary"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// stateKind is what a keyframe holds of the state.
type stateKind byte

const (
	noState       stateKind = iota
	savedState              // from Sim.Marshal
	capturedState           // from Sim.Capture: it can be dumped and compared, but not loaded
)

// A keyframe is a place where reading can start.
type keyframe struct {
	tick            int64
	present         lockstep.Slots
	checksum, chain uint64
	kind            stateKind
	state           chunk.Block // once read
}

func (k *keyframe) append(b, state []byte) []byte {
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(k.tick)), uint64(k.present))
	b = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b, k.checksum), k.chain)
	return chunk.AppendBlock(append(b, byte(k.kind)), state)
}

func parseKeyframe(payload []byte) (keyframe, error) {
	f := chunk.Read(payload)
	k := keyframe{
		tick: f.Count("ticks", MaxTicks), present: lockstep.Slots(f.Uvarint()), checksum: f.Fixed(8), chain: f.Fixed(8),
		kind: stateKind(f.Choice(byte(capturedState))), state: f.Block(MaxStateSize),
	}
	return k, f.Err()
}

// index finds keyframes by tick. It thins itself out as it fills, so that its memory stays flat.
type index struct {
	entries []indexEntry
	seen    int
	halved  int
}

type indexEntry struct{ tick, offset int64 }

const maxIndexEntries = 4096

func (x *index) add(tick, offset int64) {
	if len(x.entries) == maxIndexEntries {
		for i := range maxIndexEntries / 2 {
			x.entries[i] = x.entries[2*i]
		}
		x.entries, x.halved = x.entries[:maxIndexEntries/2], x.halved+1
	}
	if x.seen%(1<<x.halved) == 0 {
		x.entries = append(x.entries, indexEntry{tick, offset})
	}
	x.seen++
}
