package netplay

import (
	"errors"
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

func checkBots[S, I any](game lockstep.Game[S, I], policy Policy) error {
	if policy.Bots && game.Bot == nil {
		return errors.New("the Policy's Bots needs the Game's Bot, which is nil; write one, or leave Bots off")
	}
	return nil
}

// playBots gives an input for each seat that a bot plays, if the host has chosen this machine for that.
func (s *Session[S, I]) playBots() {
	c := s.client
	if c.Presence.Deputy&s.Slots() == 0 || s.progress.catchingUp {
		return
	}
	if s.botRandom == nil {
		s.botRandom = rand.New(rand.NewPCG(c.Start.Seed, uint64(s.Slots())))
	}
	for slot := range (c.Presence.Bots & s.sim.Present()).All() {
		data, _ := s.inputs.encode(s.sim.Bot(slot, s.botRandom)) // one that cannot be sent is zero
		c.SendBotInput(slot, data)
	}
}
