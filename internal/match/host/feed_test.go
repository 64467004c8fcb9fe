package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

func delayedFeed(delay time.Duration, log *protocol.Log) *feed {
	f := newFeed(testRate, protocol.Policy{Additions: protocol.Additions{SpectatorDelay: delay}})
	f.update(log)
	return &f
}

func TestOnlySpectatorsOfARunningMatchAreKeptBehind(t *testing.T) {
	log := quietLog(300)
	for name, c := range map[string]struct {
		delay   time.Duration
		seats   int
		seesAll bool
		want    int64
	}{
		"a spectator":                 {time.Second, 0, false, 200},
		"a part of a tick":            {time.Nanosecond, 0, false, 299},
		"a delay that is not yet out": {time.Minute, 0, false, 0},
		"no delay":                    {0, 0, false, 300},
		"a player":                    {time.Second, 1, false, 300},
		"after the match":             {time.Second, 0, true, 300},
	} {
		m := newMember(helloFor(2, c.seats), 0)
		m.seesAll = c.seesAll
		if end := delayedFeed(c.delay, log).end(m, log); end.Tick != c.want {
			t.Errorf("%s: it may see tick %d, want %d", name, end.Tick, c.want)
		}
	}
}

func TestNoFrameGoesPastTheFeed(t *testing.T) {
	log := quietLog(300) // a byte a tick
	for _, size := range []int{1, 7, 1000} {
		for _, acked := range []int64{0, 199, 200, 250} {
			m := newMember(helloFor(2, 0), 0)
			log.Seek(&m.acked, acked)
			end, left := delayedFeed(time.Second, log).end(m, log), int(max(0, 200-acked))
			frames, to := framesFor(m, log, end, size)
			if len(frames) != min(size, left) || to.Tick != acked+int64(len(frames)) || unread(m, log, end) != left {
				t.Errorf("%d bytes after tick %d: it gets %d frames, up to tick %d", size, acked, len(frames), to.Tick)
			}
		}
	}
}
