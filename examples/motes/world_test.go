package motes

import (
	"bytes"
	"image"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
)

func TestEveryTickKeepsTheMassAndThePopulation(t *testing.T) {
	for _, c := range []struct {
		players, ticks int
		level          string
	}{
		{1, 3000, `{"attractors": 8}`},
		{4, 12_000, `{"seconds": 60, "motes": 300, "attractors": 0}`},
		{64, 1500, ""},
	} {
		m := newMatch(t, 1, c.players, c.level)
		_, total := m.census()
		for range c.ticks {
			if m.dice.IntN(100) == 0 {
				m.tick.Present ^= lockstep.SlotsOf(m.dice.IntN(c.players))
			}
			m.play(1, mash, bot)
			if wild, mass := m.census(); mass != total || m.reserve < 0 || wild < 300 || wild > m.mostWild {
				t.Fatalf("%+v, tick %d: %d wild motes, reserve %d, mass %d of %d", c, m.Tick, wild, m.reserve, mass, total)
			}
			for handle, mote := range m.Motes.All() {
				// A meal can swell a mote past the wall until the next tick, but not carry its centre there.
				sound := mote.Mass > 0 && mote.Pos.Len() <= m.Radius && mote.Vel.Len() < 2*ejectSpeed
				if !sound || mote.Owner != Wild && m.Players[mote.Owner].Mote != handle {
					t.Fatalf("%+v, tick %d: bad mote %+v", c, m.Tick, mote)
				}
			}
		}
	}
}

func TestAGiantCannotStarveTheArena(t *testing.T) {
	m := newMatch(t, 1, 1, "")
	_, total := m.census()
	m.mote(0).Mass += m.reserve
	m.reserve = 0
	giant := m.mote(0).Mass
	for range 600 {
		m.play(1, idle)
		if wild, mass := m.census(); wild < m.fewestWild || mass != total || m.reserve < 0 {
			t.Fatalf("tick %d: %d wild motes, reserve %d, mass %d of %d", m.Tick, wild, m.reserve, mass, total)
		}
	}
	if mote := m.mote(0); mote != nil && mote.Mass > giant/2 {
		t.Errorf("the giant still weighs %d of %d", mote.Mass, giant)
	}
}

func TestOnlySetupAndInputsDecideTheState(t *testing.T) {
	plain, pestered, other := newMatch(t, 7, 3, ""), newMatch(t, 7, 3, ""), newMatch(t, 8, 64, "")
	for tick := range 600 {
		plain.play(1, mash)
		pestered.play(1, mash)
		bot(pestered.World, tick%3, other.dice)
		switch tick % 200 {
		case 0:
			draw(pestered.World)
		case 1:
			pestered.grid = grid{}
		case 2:
			other.play(1, mash)
			pestered.grid, other.grid = other.grid, grid{}
		}
	}
	plain.grid, pestered.grid = grid{}, grid{}
	if !reflect.DeepEqual(plain.World, pestered.World) {
		t.Error("the bot, drawing or stale scratch memory changed the state")
	}
}

func TestAttractorsPullAndSwallow(t *testing.T) {
	m := newMatch(t, 1, 1, `{"attractors": 1}`)
	m.Motes.Clear()
	m.fewestWild = 0
	m.Players[0].Mote = m.Motes.Add(Mote{Pos: m.Attractors[0].Pos.Add(dmath.Vec2{X: 50}), Mass: 5000})
	m.mote(0).Vel = m.Attractors[0].Pos.Perp().Scale(2 * math.Pi / orbitSeconds) // keeping pace with it
	m.play(2*defaultRate, idle)
	if mote := m.mote(0); mote != nil {
		t.Errorf("the mote is still there, %v from the attractor", mote.Pos.Dist(m.Attractors[0].Pos))
	}
}

func TestWarmStepDoesNotAllocate(t *testing.T) {
	m := newMatch(t, 1, 8, "")
	m.play(1200, mash, bot)
	if allocs := testing.AllocsPerRun(3, func() { m.play(200, mash, bot) }); allocs != 0 {
		t.Errorf("%v allocations in 200 ticks", allocs)
	}
}

func TestDrawShowsEachPlayerWhereTheyAre(t *testing.T) {
	m := newMatch(t, 1, 5, "")
	m.play(60, bot)
	picture := Game.Draw(m.World).(*image.RGBA)
	for slot := range 5 {
		mote, want := m.mote(slot), PlayerColor(slot)
		rim := mote.Pos.Add(dmath.Vec2{X: mote.Radius()}).Scale(arenaPixels / m.Radius)
		x, y := int(pictureSize/2+rim.X), int(pictureSize/2+rim.Y)
		if row := picture.Pix[picture.PixOffset(x-3, y):picture.PixOffset(x+1, y)]; !bytes.Contains(row, []byte{want.R, want.G, want.B}) {
			t.Errorf("player %d's colour %v is not in %v", slot, want, row)
		}
	}
}

func TestLevelSetsTheMatchUp(t *testing.T) {
	m := newMatch(t, 1, 2, "\uFEFF{\"Seconds\": 3600,\r\n \"motes\": 500}\r\n")
	if m.LastTick != 3600*60 || m.Motes.Len() != 502 || len(m.Attractors) != 3 {
		t.Errorf("last tick %d, %d motes, %d attractors", m.LastTick, m.Motes.Len(), len(m.Attractors))
	}
}

func TestBadSetupsAreExplained(t *testing.T) {
	for want, setup := range map[string]lockstep.Setup{
		`"seconds" is 0; use 1 to`:  {Level: []byte(`{"seconds": 0}`)},
		`"motes" is 299; use 300`:   {Level: []byte(`{"motes": 299}`)},
		`"attractors" is 9; use 0`:  {Level: []byte(`{"attractors": 9}`)},
		`unknown field "minutes"`:   {Level: []byte(`{"minutes": 3}`)},
		`Level.seconds`:             {Level: []byte(`{"seconds": 3000000000}`)},
		`EOF; write it like`:        {Level: []byte(`{"seconds"`)},
		`after the closing brace`:   {Level: []byte(`{} {}`)},
		`Setup.Players is 65; use`:  {Players: 65},
		`the tick rate is 5; use 1`: {TickRate: 5},
	} {
		if _, err := Game.New(setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	m := newMatch(b, 1, 2, "")
	m.play(1800, bot)
	for b.Loop() {
		m.play(1, mash)
	}
}

func BenchmarkDraw(b *testing.B) {
	m := newMatch(b, 1, 2, "")
	for b.Loop() {
		draw(m.World)
	}
}
