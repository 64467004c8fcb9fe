package snap

// trail remembers which entries each one leads to, so that a walk need not work that out for a block whose
// references are as they were. Each entry's stretch ends with nil, and the first place is not used.
type trail struct {
	edges []*entry
	waste int
}

func (t *trail) begin() (start int) {
	if len(t.edges) == 0 {
		t.edges = append(t.edges, nil)
	}
	return len(t.edges)
}

func (t *trail) keep(e *entry, start int) {
	e.trail, t.edges = uint32(start), append(t.edges, nil)
}

func (t *trail) abandon(start int) {
	clear(t.edges[start:])
	t.edges = t.edges[:start]
}

func (t *trail) drop(e *entry) {
	if e.trail == 0 {
		return
	}
	for i := e.trail; t.edges[i] != nil; i++ {
		t.edges[i] = nil
		t.waste++
	}
	e.trail = 0
	t.waste++
}

// tidy closes the gaps once they are an eighth of the trail. list has every entry with a stretch.
func (t *trail) tidy(list []*entry) {
	if t.waste < 1024 || t.waste*8 < len(t.edges) {
		return
	}
	old := t.edges
	t.edges, t.waste = make([]*entry, 1, (len(old)-t.waste)*5/4+1024), 0
	for _, e := range list {
		if e.trail != 0 {
			start := len(t.edges)
			for i := e.trail; old[i] != nil; i++ {
				t.edges = append(t.edges, old[i])
			}
			t.keep(e, start)
		}
	}
}
