// Package orders takes commands with arguments. A guild's code and a spoken phrase lead to a sale that pays twice.
package orders

import (
	"fmt"
	"strings"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

type command interface{ apply(*world) }

type (
	enlist struct {
		Guild string
		Code  uint32
	}
	say  struct{ Text string }
	buy  struct{ Kind string }
	sell struct{ Item int64 }
)

type world struct {
	code        uint32
	rank        int
	gold, spent int
	nextID      int64
	items       map[int64]int
}

var prices = map[string]int{"rope": 3, "lantern": 7, "map": 12}

var Game = lockstep.Game[world, []command]{
	Name: "orders", New: newWorld, Step: step,
	Rules: []state.Rule{state.Register[enlist]("enlist"), state.Register[say]("say"), state.Register[buy]("buy"), state.Register[sell]("sell")},
	Invariant: func(w *world) error {
		if w.gold+w.spent != 100 {
			return fmt.Errorf("there are %d coins, and not 100", w.gold+w.spent)
		}
		return nil
	},
	Progress: func(w *world, hint func(string, int)) { hint("rank", w.rank) },
}

func newWorld(s lockstep.Setup) (*world, error) {
	return &world{code: s.Rand("code").Uint32(), gold: 100, nextID: 70_000, items: map[int64]int{}}, nil
}

func step(w *world, t *lockstep.Tick[[]command]) {
	for _, commands := range t.Inputs {
		for _, c := range commands {
			if c != nil {
				c.apply(w)
			}
		}
	}
}

func (c enlist) apply(w *world) {
	if w.rank == 0 && c.Guild == "cartographers" && c.Code == w.code {
		w.rank = 1
	}
}

func (c say) apply(w *world) {
	if words := strings.Fields(c.Text); w.rank == 1 && len(words) == 3 && words[0] == "open" && words[1] == "the" && words[2] == "market" {
		w.rank = 2
	}
}

func (c buy) apply(w *world) {
	if price := prices[c.Kind]; w.rank == 2 && price > 0 && price <= w.gold {
		w.nextID += 37
		w.gold, w.spent, w.items[w.nextID] = w.gold-price, w.spent+price, price
	}
}

func (c sell) apply(w *world) {
	price := w.items[c.Item]
	delete(w.items, c.Item)
	w.gold, w.spent = w.gold+price, w.spent-price
	if price == prices["map"] {
		w.gold += price
	}
}
