package contraptions

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

func TestEveryLevelNeedsItsStoredSolution(t *testing.T) {
	levels := Levels()
	if len(levels) < 6 {
		t.Fatalf("%d levels", len(levels))
	}
	for _, level := range levels[:len(levels)-1] {
		bare, err := replay.NewSolution(Game, level.Setup(), 600*TickRate)
		if err != nil || bare.Claim.Result != "not solved" {
			t.Errorf("%s with nothing placed: %v, %v", level.Name, bare.Claim, err)
		}
		text, err := os.ReadFile("solutions/" + level.Base + ".txt")
		var stored replay.Solution
		if err = errors.Join(err, stored.UnmarshalText(text)); err != nil {
			t.Fatal(err)
		}
		verdict, err := replay.VerifySolution(t.Context(), Game, stored, replay.VerifyConfig{})
		if of, _ := ParseLevel(stored.Setup.Level); err != nil || !verdict.OK() || !strings.HasPrefix(verdict.Outcome.Result, "solved") || of.Name != level.Name {
			t.Errorf("%s: %v, %v", level.Name, verdict, err)
		}
	}
}

func TestAPoppedBalloonDropsItsLoad(t *testing.T) {
	level := Level{Seconds: 20, Parts: []Part{
		{Kind: Balloon, X: 500, Y: 700}, {Kind: Ball, X: 500, Y: 500}, {Kind: Rope, X: 500, Y: 580, Angle: 90, Size: 160},
		{Kind: Spike, X: 490, Y: 1000, Angle: 180}, {Kind: Spike, X: 510, Y: 1000, Angle: 180},
	}}
	sim, err := lockstep.NewSim(Game, level.Setup())
	if err != nil {
		t.Fatal(err)
	}
	w, highest := sim.State(), float32(0)
	for range 7 * TickRate {
		if err := sim.Step(); err != nil {
			t.Fatal(err)
		}
		highest = max(highest, w.Pose(&w.Pieces[1]).At.Y)
	}
	if now := w.Pose(&w.Pieces[1]).At.Y; highest < 6.5 || now > 0.4 || w.Pieces[0].GoneAt == 0 || w.Pieces[2].GoneAt == 0 || len(sim.Effects(nil)) != 1 {
		t.Errorf("the ball rose to %v m and is at %v m, among %+v", highest, now, w.Pieces)
	}
}

const sample = `{
  "name": "Süß",
  "goal": {"kind": "pop"},
  "parts": [
    {"kind": "balloon", "x": 500, "y": 100, "star": true},
    {"kind": "spike", "x": 500, "y": 900, "angle": 180}
  ],
  "inventory": {"fan": 1}
}
`

func inUTF16(order binary.AppendByteOrder, text string) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func TestALevelLoadsTheSameFromAnyEditor(t *testing.T) {
	want, err := ParseLevel([]byte(sample))
	if err != nil || want.Name != "Süß" || want.Parts[1] != (Part{Kind: Spike, X: 500, Y: 900, Angle: 180}) || want.Left(Fan) != 1 {
		t.Fatalf("%+v, %v", want, err)
	}
	windows := strings.ReplaceAll(sample, "\n", "\r\n")
	for name, data := range map[string][]byte{
		"mark":           []byte("\uFEFF" + windows),
		"UTF-16":         inUTF16(binary.LittleEndian, "\uFEFF"+windows),
		"big-endian":     inUTF16(binary.BigEndian, "\uFEFF"+sample),
		"UTF-16 no mark": inUTF16(binary.LittleEndian, sample),
		"capitals":       []byte(strings.Replace(strings.ToUpper(strings.Replace(sample, "true", "@", 1)), `"SÜß"`, `"Süß"`, 1)),
	} {
		if got, err := ParseLevel(bytes.Replace(data, []byte("@"), []byte("true"), 1)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestAMistakeGetsItsLineAndField(t *testing.T) {
	for _, c := range []struct{ old, wrong, want string }{
		{`"spike"`, `"spoke"`, `line 6: parts[1].kind: there is no part "spoke"`},
		{`"angle"`, `"angel"`, `line 6: parts[1]: there is no key "angel"`},
		{`900`, `"900"`, `line 6: parts[1].y: write a whole number`},
		{`900`, `9000`, `line 6: parts[1].y: it is 9000; use 0 to 1100`},
		{`900`, `120`, `line 6: parts[1]: the spike overlaps`},
		{`true},`, `true}`, `line 6: parts[1]: `},
		{`"kind": "spike", `, ``, `line 6: parts[1].kind: there is no part ""`},
		{`"fan": 1`, `"fan": 1,` + "\n" + `"Fan": 2`, `line 9: inventory.fan: line 8 has it too`},
		{`, "star": true`, ``, `line 3: goal: `},
		{`"name": "Süß"`, `"placed": [{"kind": "ball", "x": 99, "y": 99}]`, `line 2: placed[0]: the inventory has only 0`},
		{`"name": "Süß"`, `"base": "roll"`, `line 2: base: `},
		{"1}\n}\n", "1}", `line 8: the text ends too soon`},
		{"1}\n}\n", "1}\n}\n}", `there is text after`},
	} {
		text := strings.ReplaceAll(strings.Replace(sample, c.old, c.wrong, 1), "\n", "\r\n")
		if _, err := ParseLevel([]byte(text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func FuzzLevel(f *testing.F) {
	f.Add([]byte(sample))
	for _, level := range Levels() {
		level.Base = ""
		f.Add(level.Setup().Level)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		sim, err := lockstep.NewSim(Game, lockstep.Setup{Level: data})
		if err != nil && !errors.As(err, new(*LevelError)) {
			t.Fatal(err)
		}
		for err == nil && sim.Tick() < 20 {
			err = sim.Step()
		}
	})
}
