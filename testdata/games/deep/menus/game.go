// Package menus has a fault behind four screens and three options. Its buttons act as they go down, and its screens are callbacks.
package menus

import "github.com/lockstep/lockstep"

type pad struct{ Up, Down, Left, Right, Accept, Back bool }

type item struct {
	label  string
	choose func()
	value  *int
	values int
}

type world struct {
	screens          map[string][]item
	screen           string
	cursor           int
	held             pad
	blink            int
	speed, lives, ai int
	order            []string
}

var Game = lockstep.Game[world, pad]{Name: "menus", New: newWorld, Step: step}

func newWorld(lockstep.Setup) (*world, error) {
	w := &world{screen: "title"}
	link := func(to string) item { return item{label: to, choose: func() { w.screen, w.cursor = to, 0 }} }
	reset := item{label: "defaults", choose: func() { w.speed, w.lives, w.ai = 0, 0, 0 }}
	w.screens = map[string][]item{
		"title":    {link("credits"), link("options"), link("play")},
		"credits":  {link("title")},
		"options":  {reset, {label: "speed", value: &w.speed, values: 9}, link("advanced"), link("title")},
		"advanced": {reset, {label: "lives", value: &w.lives, values: 7}, link("title"), {label: "ai", value: &w.ai, values: 6}},
		"play":     {link("title"), reset, {label: "draft", choose: w.draft}},
	}
	return w, nil
}

var modes = map[[3]int]map[string]bool{{6, 4, 5}: {"ann": true, "bo": true, "cy": true, "di": true, "ed": true}}

func (w *world) draft() {
	w.order = nil
	for name := range modes[[3]int{w.speed, w.lives, w.ai}] { // want map-order
		w.order = append(w.order, name)
	}
}

func step(w *world, t *lockstep.Tick[pad]) {
	in, items := t.Inputs[0], w.screens[w.screen]
	chosen := items[w.cursor]
	switch {
	case in.Back && !w.held.Back:
		w.screen, w.cursor = "title", 0
	case in.Up && !w.held.Up:
		w.cursor, w.blink = max(0, w.cursor-1), 0
	case in.Down && !w.held.Down:
		w.cursor, w.blink = min(len(items)-1, w.cursor+1), 0
	case in.Left && !w.held.Left && chosen.value != nil:
		*chosen.value = max(0, *chosen.value-1)
	case in.Right && !w.held.Right && chosen.value != nil:
		*chosen.value = min(chosen.values-1, *chosen.value+1)
	case in.Accept && !w.held.Accept && chosen.choose != nil:
		chosen.choose()
	}
	w.held = in
	w.blink++
}
