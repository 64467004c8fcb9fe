package inspect

import "time"

// Looking at the files works alike on every system and file system, and a game has few.
const watchInterval = 100 * time.Millisecond

// watchSource rebuilds the game whenever its source is saved.
func (s *Session) watchSource() {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	b := s.current().build
	list, built, last := b.watched, b.stamp, b.stamp
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
		}
		// An editor may save in several steps, so the files must have come to rest.
		if now := list.stamp(); now == built || now != last {
			last = now
			continue
		}
		b.outdate()
		s.noteBuild(true, nil)
		err := s.rebuild()
		if b = s.current().build; err == nil {
			list, built = b.watched, b.stamp
		} else if inventory, problem := b.Inventory(s.ctx); problem == nil && list.stamp() == last {
			// The mend may be needed in a package which the last good build did not import.
			list = watchListOf(b.Workspace, inventory)
			built = list.stamp()
		} else {
			built = last
		}
		s.noteBuild(false, err)
	}
}

func (s *Session) noteBuild(building bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.building, s.buildError = building, ""
	if err != nil {
		s.buildError = err.Error()
	} else if !building && !s.why.Running {
		s.why = whyStatus{} // its lines are those of the old source
	}
}
