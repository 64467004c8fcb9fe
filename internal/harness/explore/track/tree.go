package track

import "slices"

// Segment is a stretch of play that goes on from a moment. The segments of a search form a tree for each setup.
type Segment struct {
	From  Moment // the zero Moment at a root
	Root  int    // which setup
	Start int    // the tick of From
	Runs  Runs
	// Sound is how many of its ticks were played to their end, and are not known to give different results.
	Sound int
	// End is where the match ends that this is a part of, if it came from outside.
	End Moment

	counted int
}

// Moment is the state after some ticks of a segment. To keep one costs nothing, since it can be played again.
type Moment struct {
	Segment *Segment
	Ticks   int
}

// Branch starts a segment at the moment.
func (m Moment) Branch() *Segment {
	return &Segment{From: m, Root: m.Segment.Root, Start: m.Tick(), Sound: MaxTicks}
}

// Tick returns the moment's tick in its match.
func (m Moment) Tick() int { return m.Segment.Start + m.Ticks }

// IsSound reports whether the moment can be reached again, as far as is known.
func (m Moment) IsSound() bool { return m.Segment != nil && m.Ticks <= m.Segment.Sound }

// Back returns the moment some ticks earlier, or that of tick 0.
func (m Moment) Back(ticks int) Moment {
	for ticks >= m.Ticks && m.Segment.From.Segment != nil {
		ticks, m = ticks-m.Ticks, m.Segment.From
	}
	return Moment{m.Segment, max(0, m.Ticks-ticks)}
}

// Way appends the moment and those at which its ancestors are left, from the root on.
func (m Moment) Way(way []Moment) []Moment {
	first := len(way)
	for ; m.Segment != nil; m = m.Segment.From {
		way = append(way, m)
	}
	slices.Reverse(way[first:])
	return way
}

// AppendWay adds all that is played on a way.
func (r Runs) AppendWay(way []Moment) Runs {
	for _, m := range way {
		r = r.AppendPart(m.Segment.Runs, 0, m.Ticks)
	}
	return r
}

// Size returns the bytes of the segments that lead to the moment, apart from those that were counted in the same pass.
func (m Moment) Size(pass int) (size int) {
	const overhead = 96
	for s := m.Segment; s != nil && s.counted != pass; s = s.From.Segment {
		s.counted, size = pass, size+overhead+len(s.Runs)
	}
	return size
}
