// Package local reads what only a front end writes: some for what it shows, and some for its rules.
package local

import (
	"embed"
	"flag"
	"fmt"
	"image"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/internal/vet/testdata/local/options"
	"github.com/lockstep/lockstep/state"
)

type unit struct {
	at       dmath.Vec2
	hp       int32
	selected bool `lockstep:"-"`
	hovered  bool `lockstep:"-"`
}

func (u unit) alive() bool { return u.hp > 0 }
func (u *unit) Select()    { u.selected = true }
func (u *unit) Hover()     { u.hovered = true }

type screen struct {
	camera dmath.Vec2
	zoom   float64
	tile   int32
	lines  []string
}

func (s *screen) Zoom(by float64) { s.zoom *= by }

type Controls interface{ Firing() bool }

type World struct {
	units []*unit
	n     int64
	f     float64
	name  string

	me, watched    int     `lockstep:"-"`
	screen         *screen `lockstep:"-"`
	Team           int     `lockstep:"-"`
	restart, stale bool    `lockstep:"-"`
	total          int64   `lockstep:"-"`
	onHit          func()  `lockstep:"-"`
	controls       Controls
	scrolled       int32
}

func (w *World) Watch(slot int)    { w.me, w.watched = slot, slot }
func (w *World) OnHit(f func())    { w.onHit = f }
func (w *World) Plug(c Controls)   { w.controls = c }
func (w *World) Pan(to dmath.Vec2) { w.screen.camera = to }
func (w *World) Restart()          { w.restart = true }
func (w *World) Invalidate()       { w.stale = true }
func Click(n int64)                { clicks = append(clicks, n) }
func Equip(name string)            { hotbar[0] = name }
func SetSpeed(to int64)            { speed = to }
func Cheat()                       { cheating.Store(true) }
func Mute()                        { quiet = !quiet }
func Unlock(name string)           { unlocked[name] = true }
func LoadLevels()                  { levels, _ = assets.ReadFile("local.go") }
func SetEditor(on bool)            { editing = on }

var (
	//go:embed local.go
	assets   embed.FS
	levels   []byte
	speed    int64
	cheating atomic.Bool
	quiet    bool
	unlocked = map[string]bool{}
	AutoAim  bool
	Gravity  = 9.8
	Width    = 320
	Order    = []int64{2, 1}
	clicks   []int64
	hotbar   = []string{"axe"}
	Blood    = true
	editing  bool //lockstep:allow local-data the editor plays alone
	lastSeen int32
	hard     = flag.Bool("hard", false, "") // want environment
	german   = strings.HasPrefix(os.Getenv("LANG"), "de")
)

var Game = lockstep.Game[World, bool]{
	Rules: []state.Rule{state.Skip[World]("controls", "scrolled")},
	New: func(lockstep.Setup) (*World, error) {
		SetSpeed(1)
		if _, err := os.Hostname(); err != nil {
			return nil, err
		}
		return &World{units: []*unit{{hp: 3}}, screen: &screen{tile: 16}}, nil
	},
	Step: func(w *World, t *lockstep.Tick[bool]) { w.harmless(t); w.harmful() },
	Draw: func(w *World) image.Image {
		lastSeen = w.units[0].hp
		return nil
	},
}

func tr(text string) string {
	if german {
		return text + "en"
	}
	return text
}

func clamp[T int64 | float64](x, low, high T) T { return max(low, min(x, high)) }

func describe(n int64) string {
	var text strings.Builder
	for _, digit := range strconv.FormatInt(n, 10) {
		text.WriteRune(digit)
	}
	return text.String()
}

func (w *World) say(slot int, format string, args ...any) {
	if slot != w.watched || quiet {
		return
	}
	switch line := fmt.Sprintf(tr(format), args...); {
	case len(w.screen.lines) > 3:
		w.screen.lines = append(w.screen.lines[1:], line)
	default:
		w.screen.lines = append(w.screen.lines, line+describe(w.n))
	}
}

func (w *World) harmless(t *lockstep.Tick[bool]) {
	for slot, u := range w.units {
		if w.say(slot, "%d left", u.hp); !u.alive() {
			continue
		}
		u.at = u.at.Add(dmath.Vec2{X: dmath.Sin(w.f)})
		if slot == w.watched {
			w.screen.camera = w.screen.camera.Add(u.at.Sub(w.screen.camera).Scale(dmath.Sin(w.screen.camera.X)))
			t.Emit(clamp(w.screen.camera.X, 0, 1))
		}
		if u.hovered && w.onHit != nil && options.Current.Sounds {
			w.onHit()
		}
		u.hp += w.screen.tile
	}
	slices.SortStableFunc(w.units, func(a, b *unit) int { return int(a.hp - b.hp) })
	w.f, w.name = clamp(w.f+Gravity, 0, 99), describe(w.n+int64(len(levels))+options.Current.Lives)
	if w.stale {
		w.total, w.stale = w.n*2, false
	}
	w.n, w.stale = w.total, true
	if editing {
		w.n++
	}
}

func (w *World) visible(u *unit) bool { return u == w.units[w.me] } // want local-data

func (w *World) harmful() {
	for _, u := range w.units {
		if u.selected { // want local-data
			u.hp++
		}
		if !w.visible(u) {
			continue
		}
		u.hp--
	}
	w.f += w.screen.zoom              // want local-data
	w.n += speed                      // want local-data
	w.n += int64(w.Team)              // want local-data
	w.n += int64(lastSeen)            // want local-data
	w.n += options.Current.Difficulty // want local-data
	if cheating.Load() {              // want local-data
		w.n++
	}
	if unlocked["bow"] { // want local-data
		w.n++
	}
	if AutoAim { // want local-data
		w.n++
	}
	if Blood { // want local-data
		w.n++
	}
	if w.controls.Firing() { // want local-data
		w.n++
	}
	w.n += int64(Width)             // want local-data
	w.n += Order[0]                 // want local-data
	w.n += options.Current.Handicap // want local-data
	w.n += options.Saved.Lives      // want local-data
	w.n += options.Pace             // want local-data
	for _, n := range clicks {      // want local-data
		w.n += n
	}
	clicks = nil   // want global-var
	if w.restart { // want local-data
		w.restart, w.n = false, 0
	}
	if slices.Contains(hotbar, "bow") { // want local-data
		w.n++
	}
	if *hard {
		w.n++
	}
	dir, _ := os.Open(".")           // want environment
	names, _ := dir.Readdirnames(-1) // want environment
	w.name = names[0]
}
