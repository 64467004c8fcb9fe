package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// A mine adds up what its players dig, and is won at 1,000 gold.
type mine struct {
	gold    int64
	history uint64 // of all that Step was told
	flash   int32  // is set anew on every tick
	onTick  func()
}

type mineGame = lockstep.Game[mine, uint8]

// mineWith returns the game, with fault run at the end of every Step.
func mineWith(fault func(*mine, *lockstep.Tick[uint8])) mineGame {
	return mineGame{
		Name: "mine", Version: "1",
		New: func(s lockstep.Setup) (*mine, error) { return &mine{history: s.Seed + uint64(len(s.Level))}, nil },
		Step: func(m *mine, t *lockstep.Tick[uint8]) {
			m.history, m.flash = m.history*31+uint64(t.Present+3*t.Joined+5*t.Left+7*t.Missed), 0
			for _, dug := range t.Inputs {
				m.gold, m.history = m.gold+int64(dug), m.history*31+uint64(dug)
			}
			t.Emit(t.Number)
			if fault != nil {
				fault(m, t)
			}
		},
		Outcome: func(m *mine) (string, bool) { return fmt.Sprint(m.gold, " gold"), m.gold >= 1000 },
	}
}

var plainMine = mineWith(nil)

// withCallback makes a game's state one that cannot be encoded.
func withCallback(game mineGame) mineGame {
	inner := game.New
	game.New = func(s lockstep.Setup) (*mine, error) {
		m, err := inner(s)
		m.onTick = func() {}
		return m, err
	}
	return game
}

func at(tick int64, fault func(*mine)) mineGame {
	return mineWith(func(m *mine, t *lockstep.Tick[uint8]) {
		if t.Number == tick {
			fault(m)
		}
	})
}

var mineSetup = lockstep.Setup{Seed: 7, Players: 3, Vacant: lockstep.SlotsOf(2), Level: []byte("shaft")}

// frameOf is the script of every test match. Replays that are kept for ever depend on it.
func frameOf(tick int64) lockstep.Frame[uint8] {
	frame := lockstep.Frame[uint8]{Inputs: []uint8{uint8(tick / 7 % 5), uint8(tick / 11 % 3), 2}}
	switch tick % 100 {
	case 20:
		frame.Joined = lockstep.SlotsOf(2)
	case 40:
		frame.Missed = lockstep.SlotsOf(0, 2)
	case 60:
		frame.Left = lockstep.SlotsOf(2)
	}
	return frame
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type stepper interface {
	StepFrame(lockstep.Frame[uint8]) error
}

func play(t testing.TB, s stepper, from, to int64) {
	t.Helper()
	for tick := from + 1; tick <= to; tick++ {
		check(t, s.StepFrame(frameOf(tick)))
	}
}

func record(t testing.TB, game mineGame, ticks int64, config replay.Config) []byte {
	t.Helper()
	var data bytes.Buffer
	recorder := must(replay.NewRecorder(&data, must(lockstep.NewSim(game, mineSetup)), config))
	play(t, recorder, 0, ticks)
	check(t, recorder.Close())
	return data.Bytes()
}

func parse(data []byte) (*replay.File, error) {
	return replay.NewFile(bytes.NewReader(data), int64(len(data)))
}

func verify[S, I any](t testing.TB, game lockstep.Game[S, I], data []byte, want replay.Status, phrases ...string) *replay.Verdict {
	t.Helper()
	file, err := parse(data)
	check(t, err)
	v, err := replay.Verify(t.Context(), game, file, replay.VerifyConfig{})
	check(t, err)
	if v.Status != want || v.OK() != (want == replay.Verified) {
		t.Fatalf("the status is %s, want %s:\n%v", v.Status, want, v)
	}
	contains(t, v.String(), phrases...)
	return v
}

func contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func refused(t testing.TB, err, want error, phrases ...string) {
	t.Helper()
	if err == nil || want != nil && !errors.Is(err, want) {
		t.Fatalf("the error is %v, want %v", err, want)
	}
	contains(t, err.Error(), phrases...)
}

// A piece is a chunk as a forger, who can mend every CRC, sees it.
type piece struct {
	kind    chunk.Kind
	payload []byte
}

func split(data []byte) (pieces []piece) {
	for cursor := must(chunk.Open(bytes.NewReader(data), int64(len(data)))); ; {
		kind, err := cursor.Peek()
		if errors.Is(err, io.EOF) {
			return pieces
		}
		pieces = append(pieces, piece{kind, bytes.Clone(must(cursor.Take()))})
	}
}

func join(pieces []piece) []byte { return joinAs(1, pieces) }

func joinAs(version byte, pieces []piece) []byte {
	var data bytes.Buffer
	w := chunk.Writer{To: &data, Version: version}
	for _, p := range pieces {
		_ = w.Put(p.kind, p.payload) // a Buffer cannot fail
	}
	return data.Bytes()
}

// relay writes a match as a host would, from bytes. tamper may change what is written, but not what is played.
func relay(t testing.TB, level replay.ChecksumLevel, ticks int64, claim *replay.Outcome, tamper func(*replay.Writer, *lockstep.Frame[[]byte])) []byte {
	t.Helper()
	sim := must(lockstep.NewSim(plainMine, mineSetup))
	var data bytes.Buffer
	header := replay.Header{Game: "mine", Version: "1", Setup: sim.Setup(), Checksums: level}
	w := must(replay.NewWriter(&data, header, replay.Start{Checksum: sim.Checksum()}))
	for tick := int64(1); tick <= ticks; tick++ {
		f := frameOf(tick)
		frame := lockstep.Frame[[]byte]{Inputs: [][]byte{{f.Inputs[0]}, {f.Inputs[1]}, {f.Inputs[2]}}, Joined: f.Joined, Left: f.Left, Missed: f.Missed}
		if tamper != nil {
			tamper(w, &frame)
		}
		check(t, sim.StepFrame(f))
		check(t, w.WriteTick(frame, sim.Checksum()))
	}
	check(t, w.Finish(claim))
	return data.Bytes()
}

func dice(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
