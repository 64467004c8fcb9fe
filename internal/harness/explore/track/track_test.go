package track

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

func someFrames(r *rand.Rand) (frames []Frame) {
	present := lockstep.SlotsOf(0, 1)
	for range 40 {
		f := Frame{Inputs: []string{"", "a", "long input"}[r.IntN(2):][:2]}
		if r.IntN(4) == 0 {
			f.Joined, f.Left = lockstep.Slots(r.IntN(4)), lockstep.Slots(r.IntN(4))
		}
		if present = Seat(&f, 2, present); HasEvents(f) {
			f.Inputs = []string{"", ""}
			frames = append(frames, f)
		} else if present.Len() == 2 {
			frames = append(frames, slices.Repeat([]Frame{f}, 1+r.IntN(9))...)
		}
	}
	return frames
}

func expand(t *testing.T, runs Runs) []Frame {
	t.Helper()
	frames, err := runs.Frames()
	if err != nil {
		t.Fatal(err)
	}
	return frames
}

func TestRunsAreTheirFramesHoweverTheyAreCut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		frames := someFrames(r)
		runs, cut := RunsOf(frames), r.IntN(len(frames))
		root := Moment{Segment: new(Segment)}
		first := root.Branch()
		first.Runs = runs
		second := Moment{first, cut}.Branch()
		second.Runs = Runs(nil).AppendPart(runs, cut, len(frames))
		end, back := Moment{second, len(frames) - cut}, r.IntN(len(frames))
		if got := expand(t, Runs(nil).AppendWay(end.Back(back).Way(nil))); !reflect.DeepEqual(got, frames[:len(frames)-back]) {
			t.Fatalf("%d ticks before the end: %v, want %v", back, got, frames)
		}
		if got := expand(t, slices.Concat(slices.Collect(runs.Pieces(7))...)); !reflect.DeepEqual(got, frames) {
			t.Fatalf("in pieces: %v, want %v", got, frames)
		}
	}
}

func TestAReplayHoldsTheRuns(t *testing.T) {
	runs := RunsOf(someFrames(rand.New(rand.NewPCG(3, 4))))
	data, err := runs.Replay(replay.Header{Game: "game", Setup: lockstep.Setup{TickRate: 60}}, lockstep.Setup{Players: 2})
	if err != nil {
		t.Fatal(err)
	}
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Read(file); err != nil || !bytes.Equal(got, runs) {
		t.Errorf("%v: %q, want %q", err, got, runs)
	}
}

func FuzzRuns(f *testing.F) {
	f.Add([]byte(RunsOf(someFrames(rand.New(rand.NewPCG(5, 6))))))
	f.Add([]byte(RunsOf([]Frame{{Joined: 2, Profiles: [][]byte{nil, []byte("ann")}}})))
	f.Fuzz(func(t *testing.T, data []byte) {
		if Runs(data).Ticks() > 10_000 {
			return
		}
		if frames, err := Runs(data).Frames(); err == nil && !slices.EqualFunc(frames, expand(t, RunsOf(frames)), Same) {
			t.Errorf("%v changes when it is written again", frames)
		}
	})
}
