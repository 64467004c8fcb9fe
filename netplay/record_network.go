package netplay

import "github.com/lockstep/lockstep/replay"

// noteNetwork changes the figures of a tick, which wait until the tick is verified and recorded.
func (s *Session[S, I]) noteNetwork(tick int64, change func(*replay.Network)) {
	r := &s.recorder
	if !s.config.RecordNetwork || !s.recording() || tick <= r.row.Tick {
		return
	}
	if r.network == nil {
		r.network = map[int64]*replay.Network{}
	}
	if r.network[tick] == nil {
		r.network[tick] = &replay.Network{Tick: tick, Ping: s.client.Pace.Ping}
	}
	change(r.network[tick])
}

func (r *recorder) writeNetwork(tick int64) error {
	figures := r.network[tick]
	if figures == nil {
		return nil
	}
	delete(r.network, tick)
	return r.writer.WriteNetwork(*figures)
}
