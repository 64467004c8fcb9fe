package main

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/replay"
)

// runResult is how a run ended, in a player's words.
type runResult struct {
	paint             color.NRGBA
	headline, details string
}

func (e *editor) share(a *app) {
	solution, err := replay.NewSolution(contraptions.Game, e.level.Setup(), int64(e.level.Seconds)*contraptions.TickRate)
	var line []byte
	if err == nil {
		line, err = solution.MarshalText()
	}
	if a.failed("The solution was not copied.", err) {
		return
	}
	paint, news := goodColor, fmt.Sprintf("Copied: %s. A friend can paste it, and watch it run.", solution.Claim.Result)
	if e.level.Goal.Kind == "" {
		news = "Copied. A friend can paste it, and watch it run."
	} else if !strings.HasPrefix(solution.Claim.Result, "solved") {
		paint, news = accentColor, "Copied, but this layout does not solve the level."
	}
	requestCopy(string(line), func(copied bool) {
		if !copied {
			a.download("The clipboard refused the solution, so it went to a file.", stampedName("solution", ".txt"), line)
		} else if a.screen == e {
			a.say(paint, news)
		}
	})
}

func (e *editor) watch(a *app) {
	if a.barToggle("Pause", "Resume", e.run.Paused(), e.run.Paused()) || a.key(ebiten.KeyP) {
		e.run.SetPaused(!e.run.Paused())
	}
	if a.barButton(">", false) || a.key(ebiten.KeyRight) {
		e.run.Step()
	}
	a.speedButtons(e.run.Timestep)
	a.barLabel(dimColor, 16, fmt.Sprintf("%.2f s", float64(e.run.sim.Tick())/contraptions.TickRate))
	// Asked before each tick, because a claim is about the very tick on which the run ends.
	e.run.play(a, func() []struct{} { e.judge(a); return nil })
}

func (e *editor) judge(a *app) {
	sim := e.run.sim
	outcome, over := sim.Outcome()
	if !over || e.result.headline != "" || e.level.Goal.Kind == "" && e.claim == nil {
		return
	}
	solved := sim.State().SolvedAt > 0
	e.result = resultOf(outcome, solved, e.level.Goal.Kind != "")
	switch c := e.claim; {
	case c == nil:
	case c.Claim.Result == outcome && c.Ticks == sim.Tick() && c.Checksum == sim.Checksum():
		e.result.details = "It ran as on your friend's machine, to the last bit."
	default:
		e.result.paint, e.result.details = badColor, "This is not the run that your friend saw. They may have another version of the game."
	}
	announce(e.result.headline + " " + e.result.details)
	if solved {
		e.markSolved(a)
	}
}

func resultOf(outcome string, solved, hasGoal bool) runResult {
	switch {
	case solved:
		return runResult{goodColor, title(outcome) + "!", "Copy the solution to show a friend."}
	case hasGoal:
		return runResult{badColor, "Not solved.", "Stop, and change the layout."}
	}
	return runResult{paint: textColor, headline: "The run is over."}
}
