package main

import (
	"cmp"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/loop"
	"github.com/lockstep/lockstep/replay"
)

type storedReplay struct {
	*replay.File
	name string // in the store, or "" for one from elsewhere
	data []byte
}

// viewer plays a replay of any game that has a view.
type viewer[S, I any] struct {
	clock[S]
	file      storedReplay
	about     summary
	player    *replay.Player[S, I]
	scrubbing bool
}

func newViewer[S, I any](game lockstep.Game[S, I], file storedReplay, v view[S]) (screen, error) {
	player, err := replay.NewPlayer(game, file.File, replay.PlayConfig{})
	if err != nil {
		return nil, err
	}
	k, err := newClock(file.Setup.TickRate, v, player.Sim().State())
	about := summarise(file.File, whenMade(file.name))
	file.name = cmp.Or(file.name, stampedName(game.Name, replayEnding))
	return &viewer[S, I]{clock: k, file: file, about: about, player: player}, err
}

type speed struct {
	caption  string
	num, den int
}

var speeds = []speed{{"1/100", 1, 100}, {"1/10", 1, 10}, {"1/3", 1, 3}, {"1x", 1, 1}, {"4x", 4, 1}}

// speedButtons also takes the up and down arrows.
func (a *app) speedButtons(t *loop.Timestep) {
	num, den := t.Speed()
	for i, s := range speeds {
		faster, slower := speeds[max(i-1, 0)], speeds[min(i+1, len(speeds)-1)]
		if a.barButton(s.caption, s.num == num && s.den == den) ||
			a.key(ebiten.KeyUp) && faster.num == num && faster.den == den || a.key(ebiten.KeyDown) && slower.num == num && slower.den == den {
			t.SetSpeed(s.num, s.den)
		}
	}
}

func (v *viewer[S, I]) update(a *app) {
	help := a.byInput("Space: pause or play     Left, Right: one tick     Up, Down: speed", "Drag the bar to go anywhere")
	if a.frame("Replay", v.about.title+" · "+v.about.detail+"          "+help) {
		a.show(&menu{})
	}
	tick := v.player.Sim().Tick()
	if a.barToggle("Pause", "Play", v.Paused(), v.Paused()) || a.key(ebiten.KeySpace) {
		v.SetPaused(!v.Paused())
		if !v.Paused() && tick == v.file.LastTick {
			v.seek(a, v.file.FirstTick)
		}
	}
	if a.barButton("<", false) || a.key(ebiten.KeyLeft) {
		v.SetPaused(true)
		v.seek(a, tick-1)
	}
	if a.barButton(">", false) || a.key(ebiten.KeyRight) {
		v.Step()
	}
	a.barEnd += 12
	a.speedButtons(v.Timestep)
	a.barEnd += 12
	if a.barButton(exportLabel, false) || a.key(ebiten.KeyD) {
		a.download("", v.file.name, v.file.data)
	}
	v.scrubBar(a)
	v.clock.update(func() *S {
		// A crash file's last tick is the one that panics.
		if v.player.Sim().Tick() == v.file.LastTick || a.failed(replayStuck, v.player.Step()) {
			v.SetPaused(true)
		}
		return v.player.Sim().State()
	})
	showEffects(v.view, v.player.Sim().Effects(nil))
	if m := v.player.Mismatch(); m != nil {
		a.banner(badColor, "From "+minutes(m.Tick/int64(v.file.Setup.TickRate))+" on, this is not what was recorded. The replay may be from another version of the game.", "")
	} else if !v.file.Complete && tick == v.file.LastTick {
		a.banner(accentColor, "The recording was cut short here.", "")
	}
}

const replayStuck = "The replay cannot go on."

func (v *viewer[S, I]) scrubBar(a *app) {
	first, last, rate := v.file.FirstTick, v.file.LastTick, int64(v.file.Setup.TickRate)
	bar := box{a.barEnd + 20, 12, screenWidth - 170 - a.barEnd - 20, 32}
	v.scrubbing = a.pointer.clicked(bar.inset(-12)) || v.scrubbing && (a.pointer.down || a.pointer.released)
	if v.scrubbing {
		v.SetPaused(true)
		v.seek(a, first+int64(float32(last-first)*(a.pointer.at.X-bar.x)/bar.w))
	}
	tick := v.player.Sim().Tick()
	from, to := vec{X: bar.x, Y: barHeight / 2}, vec{X: bar.x + bar.w, Y: barHeight / 2}
	knob := from.Lerp(to, float32(tick-first)/float32(max(1, last-first)))
	a.later(func(c *canvas) {
		c.shape(hoverColor, 3, from, to)
		c.shape(accentColor, 3, from, knob.Add(vec{X: 0.1}))
		c.shape(textColor, 8, knob)
	})
	a.label(textColor, 14, vec{X: screenWidth - 148, Y: 19}, minutes(tick/rate)+" of "+minutes(last/rate))
	a.label(dimColor, 13, vec{X: screenWidth - 148, Y: 38}, fmt.Sprint("tick ", tick))
}

func (v *viewer[S, I]) seek(a *app, tick int64) {
	if tick = min(max(tick, v.file.FirstTick), v.file.LastTick); tick != v.player.Sim().Tick() {
		a.failed(replayStuck, v.player.SeekTo(tick))
		v.view.record(v.player.Sim().State())
		v.view.cut()
	}
}

func (v *viewer[S, I]) draw(c *canvas) { v.clock.draw(c, v.player.Sim().State()) }
func (*viewer[S, I]) leave(*app)       {}
