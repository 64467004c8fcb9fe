package host

import (
	"io"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// recording is a replay of the log and the agreed checksums.
type recording struct {
	writer *replay.Writer
	row    protocol.Row
	err    error
}

func (h *Host) record() {
	if h.config.Record != nil && h.verified() >= 0 {
		h.write(&h.recording, h.config.Record, h.first.Build, h.verified())
	}
}

// write brings a recording up to a verified tick.
func (h *Host) write(r *recording, to io.Writer, build replay.Build, last int64) {
	if t := h.first.Terms; r.writer == nil && r.err == nil {
		r.row = protocol.NewRow(t.Players, h.start.Vacant)
		r.writer, r.err = replay.NewWriter(to, replay.Header{
			Game: t.Game, Version: t.Version, Assets: t.Assets, Build: build, Checksums: replay.AllChecksums,
			Setup: lockstep.Setup{Seed: h.start.Seed, Players: t.Players, Level: h.level, TickRate: t.TickRate, Vacant: h.start.Vacant},
		}, replay.Start{Checksum: h.agreed.At(0)})
	}
	for r.err == nil && r.row.Tick < last {
		h.log.Advance(&r.row)
		r.err = r.writer.WriteTick(r.row.Frame, h.agreed.At(r.row.Tick))
	}
}

func (r *recording) finish() error {
	if r.writer != nil && r.err == nil {
		r.err = r.writer.Finish(nil)
	}
	return r.err
}
