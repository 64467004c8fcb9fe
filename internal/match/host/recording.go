package host

import (
	"io"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// recording is a replay of the log and the agreed checksums. It keeps its first error, and writes nothing after that.
type recording struct {
	to io.Writer // nil records nothing

	writer *replay.Writer // nil until tick 0 is agreed
	row    protocol.Row
	err    error
}

// extend brings the recording up to the last agreed checksum. It asks for the header only the first time.
func (r *recording) extend(header func() replay.Header, start *protocol.Start, log *protocol.Log, agreed protocol.SumReader) {
	if r.to == nil || agreed.Len() == 0 {
		return
	}
	if r.writer == nil && r.err == nil {
		header := header()
		r.row = protocol.NewRow(header.Setup.Players, header.Setup.Vacant)
		r.writer, r.err = replay.NewWriter(r.to, header, replay.Start{Checksum: agreed.At(0)})
	}
	for r.err == nil && r.row.Tick < agreed.Len()-1 {
		log.Advance(&r.row)
		r.err = r.writer.WriteTick(start.Played(&r.row), agreed.At(r.row.Tick))
	}
}

func (r *recording) addDesync(desync *replay.Desync) {
	if r.writer != nil && r.err == nil {
		r.err = r.writer.WriteDesync(desync)
	}
}

func (r *recording) finish() error {
	if r.writer != nil && r.err == nil {
		r.err = r.writer.Finish(nil)
	}
	return r.err
}
