package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/examples/contraptions"
)

func planksAt(xs ...int32) (parts []contraptions.Part) {
	for _, x := range xs {
		parts = append(parts, contraptions.Part{Kind: contraptions.Plank, X: x, Y: 500})
	}
	return parts
}

func TestEveryChangeIsStoredAndCanBeUndone(t *testing.T) {
	v := newFakeVolume()
	a := appOn(v)
	d := a.workbench.last(a)
	for i, step := range []struct {
		do   func(*app)
		want []int32
	}{
		{func(a *app) { d.place(a, planksAt(500)) }, []int32{500}},
		{func(a *app) { d.place(a, planksAt(500, 1000)) }, []int32{500, 1000}},
		{func(a *app) { d.place(a, planksAt(500, 1000)) }, []int32{500, 1000}}, // no change, so no step to undo
		{d.undo, []int32{500}},
		{d.undo, nil},
		{d.undo, nil},
		{d.redo, []int32{500}},
		{func(a *app) { d.place(a, planksAt(900)) }, []int32{900}},
		{d.redo, []int32{900}},
		{d.undo, []int32{500}},
	} {
		step.do(a)
		restarted := appOn(v)
		stored := restarted.workbench.last(restarted).level.Placed
		if want := planksAt(step.want...); !slices.Equal(d.level.Placed, want) || !slices.Equal(stored, want) {
			t.Fatalf("after step %d the layout is %v, and after a restart %v", i, d.level.Placed, stored)
		}
	}
}

func TestTheLevelAndItsMarkSurviveARestart(t *testing.T) {
	v := newFakeVolume()
	a := appOn(v)
	a.workbench.load(a)
	a.workbench.open(a, 6).place(a, nil) // which starts with parts
	a.workbench.open(a, 2).markSolved(a)
	a = appOn(v)
	if d := a.workbench.last(a); d.level.Base != "pop" || !d.solved || a.workbench.drafts[0].solved {
		t.Errorf("the arcade opens %s, solved: %v", d.level.Base, d.solved)
	}
	if placed := a.workbench.open(a, 6).level.Placed; len(placed) > 0 {
		t.Errorf("the cleared workshop has %v", placed)
	}
}

func TestEditingAFriendsSolutionLeavesThePlayersOwn(t *testing.T) {
	v := newFakeVolume()
	a := appOn(v)
	a.workbench.last(a).place(a, planksAt(500))
	a.open("", must(os.ReadFile("../contraptions/solutions/roll.txt")))
	friends := a.next.(*editor)
	friends.place(a, planksAt(900))
	friends.markSolved(a)

	a = appOn(v)
	if own := a.workbench.last(a); !slices.Equal(own.level.Placed, planksAt(500)) || own.solved {
		t.Errorf("the player's own level has %v, solved: %v", own.level.Placed, own.solved)
	}
	a.openStored(friends.file)
	if e := a.next.(*editor); !slices.Equal(e.level.Placed, planksAt(900)) || e.file != friends.file {
		t.Errorf("the edited copy has %v, in %s", e.level.Placed, e.file)
	}
}

func TestTwoTabsDoNotWriteOverEachOthersLayout(t *testing.T) {
	own := func(a *app) *draft { return a.workbench.last(a) }
	loose := func(a *app) *draft { a.openStored("a.layout"); return a.next.(*editor).draft }
	for _, open := range []func(*app) *draft{own, loose} {
		v := newFakeVolume()
		v.files["a.layout"] = []byte(`{"base": "roll"}`)
		first, second := appOn(v), appOn(v)
		stale, other := open(first), open(second)
		other.place(second, planksAt(500))
		other.place(second, planksAt(500, 1000))
		files := len(v.files)
		stale.place(first, planksAt(900))
		said := first.notice.text
		stale.place(first, planksAt(800))
		for _, want := range [][]contraptions.Part{planksAt(500, 1000), planksAt(800)} {
			if !slices.ContainsFunc(must(v.names()), func(name string) bool {
				level, err := contraptions.ParseLevel(v.files[name])
				return err == nil && slices.Equal(level.Placed, want)
			}) {
				t.Errorf("%s: no file has %v", stale.file, want)
			}
		}
		if len(v.files) != files+1 || !strings.Contains(said, "menu's list") || second.notice.text != "" {
			t.Errorf("the files are %v, and the notices %q and %q", must(v.names()), said, second.notice.text)
		}
	}
}

func TestAnUnreadableLayoutIsSetAside(t *testing.T) {
	const damaged = `{"base": "roll", "placed": [`
	v := newFakeVolume()
	v.files["layout-roll.json"] = []byte(damaged)
	a := appOn(v)
	a.workbench.last(a).place(a, planksAt(500))
	if !slices.ContainsFunc(must(v.names()), func(name string) bool { return string(v.files[name]) == damaged }) || a.notice.paint != badColor {
		t.Errorf("the files are %v, and the notice is %q", must(v.names()), a.notice.text)
	}
}

func TestPlayingInTheMiddleOfADragKeepsThePart(t *testing.T) {
	for to, want := range map[int32]int32{900: 900, -50: 500} { // the second is outside the room
		a := appOn(newFakeVolume())
		e := newEditor(a, a.workbench.last(a))
		e.place(a, planksAt(500))
		e.chosen, e.held, a.pointer.at = 1, &planksAt(to)[0], roomBox.centre()
		e.playOrStop(a)
		if !slices.Equal(e.level.Placed, planksAt(want)) || e.run == nil {
			t.Errorf("dragged to %d, the layout is %v", to, e.level.Placed)
		}
	}
}

func TestOnlyASolvedRunIsGreen(t *testing.T) {
	for _, r := range []runResult{resultOf("not solved", false, true), resultOf("ran", false, false)} {
		if r.paint == goodColor {
			t.Errorf("%q is green", r.headline)
		}
	}
	if r := resultOf("solved in 4.50 s", true, true); r.paint != goodColor || r.headline != "Solved in 4.50 s!" {
		t.Errorf("a solved run gives %v", r)
	}
}
