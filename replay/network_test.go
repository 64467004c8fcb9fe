package replay_test

import (
	"bytes"
	"encoding/hex"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

var sampleFigures = []replay.Network{
	{Tick: 1, Ping: 48 * time.Millisecond},
	{Tick: 3, Ping: 300 * time.Millisecond, Rollback: 7, Stalled: true},
	{Tick: 130, Missed: true},
}

func withFigures(t testing.TB) []byte {
	return relay(t, replay.ChainedChecksums, 130, nil, func(w *replay.Writer, _ *lockstep.Frame[[]byte]) {
		for _, n := range sampleFigures {
			if n.Tick == w.Tick()+1 {
				check(t, w.WriteNetwork(n))
			}
		}
	})
}

func figuresOf(file *replay.File) (figures []replay.Network, err error) {
	for n, err := range file.Network() {
		if err != nil {
			return figures, err
		}
		figures = append(figures, n)
	}
	return figures, nil
}

func TestNetworkFiguresKeepTheirBytesAndChangeNothingElse(t *testing.T) {
	data := withFigures(t)
	if got := must(figuresOf(must(parse(data)))); !slices.Equal(got, sampleFigures) {
		t.Errorf("the figures read back as %v", got)
	}
	var payloads []string
	rest := slices.DeleteFunc(split(data), func(p piece) bool {
		if p.kind == 'n' {
			payloads = append(payloads, hex.EncodeToString(p.payload))
		}
		return p.kind == 'n'
	})
	if want := []string{"0100" + "0130000000" + "02ac02070100", "0100" + "820100000001"}; !slices.Equal(payloads, want) {
		t.Errorf("the chunks hold %q, want %q", payloads, want)
	}
	if !bytes.Equal(join(rest), relay(t, replay.ChainedChecksums, 130, nil, nil)) {
		t.Error("without its chunks of figures, the file is not the one that has none")
	}
	verify(t, plainMine, data, replay.Verified)
}

func TestNetworkFiguresComeOnceBeforeTheirTick(t *testing.T) {
	relay(t, replay.ChainedChecksums, 1, nil, func(w *replay.Writer, _ *lockstep.Frame[[]byte]) {
		check(t, w.WriteNetwork(replay.Network{Tick: 1}))
		if w.WriteNetwork(replay.Network{Tick: 1}) == nil || w.WriteNetwork(replay.Network{Tick: 2}) == nil {
			t.Error("figures were taken twice, or early")
		}
	})
}

func TestFinishWithPanicMakesACrashFile(t *testing.T) {
	var data bytes.Buffer
	game := at(1, func(*mine) { panic("cave-in") })
	sim := must(lockstep.NewSim(game, mineSetup))
	w := must(replay.NewWriter(&data, must(replay.HeaderOf(sim)), replay.Start{Checksum: sim.Checksum()}))
	check(t, w.FinishWithPanic(lockstep.Frame[[]byte]{}, replay.Panic{Message: "cave-in"}))
	verify(t, game, data.Bytes(), replay.Panicked, "the recorded panic happens again at tick 1")
}

// Whatever the chunk holds, the match still plays, and figures are only given for its ticks.
func FuzzNetwork(f *testing.F) {
	pieces := split(withFigures(f))
	i := slices.IndexFunc(pieces, func(p piece) bool { return p.kind == 'n' })
	f.Add(pieces[i].payload)
	f.Add([]byte{2, 0xff})
	f.Add([]byte{1, 0, 0xff, 0x7f, 0, 0, 0, 9})
	f.Fuzz(func(t *testing.T, payload []byte) {
		pieces[i].payload = payload
		file := must(parse(join(pieces)))
		figures, _ := figuresOf(file)
		if file.LastTick != 130 || slices.ContainsFunc(figures, func(n replay.Network) bool { return n.Tick < 1 || n.Tick > 130 || n.Ping < 0 }) {
			t.Errorf("a file of %d ticks has the figures %v", file.LastTick, figures)
		}
	})
}
