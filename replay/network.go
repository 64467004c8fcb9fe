package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// Network is how the link of the machine that recorded a match did on one tick. It has no part in the play.
type Network struct {
	Tick     int64
	Ping     time.Duration // kept in whole milliseconds, up to an hour
	Rollback int           // the most ticks that were run again while this one was the newest
	Stalled  bool          // the tick was due, and had to wait for inputs
	Missed   bool          // it went on without this machine's inputs
}

const (
	networkVersion = 1
	maxPing        = time.Hour
)

// networkLog holds the figures that wait for their ticks to be written.
type networkLog struct {
	body []byte
	last int64
}

// WriteNetwork adds the figures of the tick that is about to be written, which must be n.Tick.
func (w *Writer) WriteNetwork(n Network) error {
	log := &w.network
	if w.err != nil {
		return w.err
	}
	if n.Tick != w.tick+1 || n.Tick == log.last {
		return fmt.Errorf("replay: network figures come once, before their tick; the next tick is %d, and these are of %d", w.tick+1, n.Tick)
	}
	if len(log.body) == 0 {
		log.last = 0
	}
	for _, number := range []int64{n.Tick - log.last, min(n.Ping, maxPing).Milliseconds(), int64(min(n.Rollback, MaxTicks))} {
		log.body = binary.AppendUvarint(log.body, uint64(max(0, number)))
	}
	log.body, log.last = chunk.AppendFlag(chunk.AppendFlag(log.body, n.Stalled), n.Missed), n.Tick
	return nil
}

func (w *Writer) flushNetwork() {
	if len(w.network.body) > 0 {
		w.put(networkChunk, chunk.AppendBlock(append(w.payload, networkVersion), w.network.body))
		w.network.body = w.network.body[:0]
	}
}

// Network yields the figures of each tick that has any, and stops after an error.
// A match has them if it was recorded with netplay's Config.RecordNetwork.
func (f *File) Network() iter.Seq2[Network, error] {
	return func(yield func(Network, error) bool) {
		for cursor := f.start.At(f.start.Offset()); ; {
			body, err := nextNetworkChunk(cursor)
			if errors.Is(err, io.EOF) {
				return
			}
			var n Network
			for fields := chunk.Read(body); err == nil && fields.Len() > 0; {
				n = readNetwork(&fields, n.Tick)
				// A file that was cut short may have the figures of ticks that it lacks.
				if err = fields.Err(); err == nil && n.Tick > f.FirstTick && n.Tick <= f.LastTick && !yield(n, nil) {
					return
				}
			}
			if err != nil {
				yield(Network{}, wrap(err))
				return
			}
		}
	}
}

func nextNetworkChunk(cursor *chunk.Cursor) (body []byte, err error) {
	if _, err := peekFor(cursor, networkChunk); err != nil {
		return nil, err
	}
	payload, err := cursor.Take()
	if err != nil {
		return nil, err
	}
	fields := chunk.Read(payload)
	if fields.Fixed(1) > networkVersion {
		return nil, nil
	}
	return fields.Unpack(maxLogSize, nil)
}

func readNetwork(f *chunk.Fields, before int64) Network {
	return Network{
		Tick:     before + f.Count("ticks", MaxTicks),
		Ping:     time.Duration(f.Count("milliseconds of ping", maxPing.Milliseconds())) * time.Millisecond,
		Rollback: int(f.Count("ticks in a rollback", MaxTicks)),
		Stalled:  f.Flag(),
		Missed:   f.Flag(),
	}
}
