package netplay

import (
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// recorder writes verified ticks, so that a desync never spoils the replay of a player who recovers from it.
type recorder struct {
	writer      *replay.Writer
	row         protocol.Row
	inputs      [][]byte
	network     map[int64]*replay.Network // of ticks that are not written yet
	unencodable bool
	err         error
}

const keyframeSeconds = 10

func (s *Session[S, I]) recording() bool { return s.config.Record != nil && s.recorder.err == nil }

func (s *Session[S, I]) recordUpTo(last int64) {
	r := &s.recorder
	for tick := s.first; tick <= last && s.recording(); tick++ {
		wrote := s.recordTick(tick, s.at(tick).checksum)
		if wrote && tick%int64(keyframeSeconds*s.header.Setup.TickRate) == 0 && !r.unencodable {
			s.visit(tick, func() {
				data, err := s.sim.Marshal()
				r.unencodable = err != nil || len(data) > replay.MaxStateSize
				if !r.unencodable {
					s.checkRecording(r.writer.WriteKeyframe(data))
				}
			})
		}
	}
}

// recordSkipped writes the ticks that a snapshot has passed over, so that every replay starts at tick 0.
func (s *Session[S, I]) recordSkipped(sums protocol.Sums) {
	for tick := int64(0); tick < sums.Len() && s.recording(); tick++ {
		s.recordTick(tick, sums.At(tick))
	}
}

// recordTick writes a tick if it is the next one.
func (s *Session[S, I]) recordTick(tick int64, checksum uint64) (wrote bool) {
	r := &s.recorder
	var err error
	switch {
	case r.writer == nil && tick == 0:
		header := s.header
		setup := s.setup()
		header.Setup.Seed, header.Setup.Vacant, header.Setup.Profiles = setup.Seed, setup.Vacant, setup.Profiles
		r.row = protocol.NewRow(header.Setup.Players, header.Setup.Vacant)
		r.writer, err = replay.NewWriter(s.config.Record, header, replay.Start{Checksum: checksum})
	case r.writer != nil && tick == r.row.Tick+1:
		s.client.Log.Advance(&r.row)
		frame := s.client.Start.Played(&r.row)
		s.inputs.decode(frame.Inputs)
		r.inputs = append(r.inputs[:0], frame.Inputs...)
		for slot := range s.inputs.broken.All() {
			r.inputs[slot] = nil
		}
		frame.Inputs = r.inputs
		if err = r.writeNetwork(tick); err == nil {
			err = r.writer.WriteTick(frame, checksum)
		}
	default:
		return false
	}
	s.checkRecording(err)
	return err == nil
}

func (s *Session[S, I]) checkRecording(err error) {
	if err != nil {
		s.recorder.err = err
		s.emit(Problem{err})
	}
}

func (s *Session[S, I]) finishRecording() {
	if r := &s.recorder; s.recording() && r.writer != nil {
		var claim *replay.Outcome
		if s.sim.Tick() == r.row.Tick && !s.halted {
			result, over := s.sim.Outcome()
			claim = &replay.Outcome{Result: result, Over: over}
		}
		s.checkRecording(r.writer.Finish(claim))
	}
}
