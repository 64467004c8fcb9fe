package solver

import "github.com/lockstep/lockstep/physics/internal/crew"

// A bucket holds the constraints of one colour, series and variant. Its bits are in that order.
const (
	variantBits    = 4
	anchoredBucket = 1 << variantBits
	colourShift    = variantBits + 1
)

// schedule sorts constraints into batches, and batches into stages.
type schedule struct {
	seats   []uint32 // for each constraint: its bucket, and then batch*width + lane
	next    []uint32 // for each bucket
	runs    []run
	stages  []stage
	batches int
}

// A run is the batches of one bucket.
type run struct {
	start, end int
	count      int // of constraints
	variant    variant
}

// A stage is the runs of one colour, which can be solved in any order.
type stage struct {
	start, end       int // batches
	firstRun, endRun int
	anchored         bool // against bodies that contacts cannot move
}

// layOut replaces each constraint's bucket, which is below limit, with its seat.
func (s *schedule) layOut(limit uint32, variants []variant) {
	next := Resize(s.next, int(limit))
	clear(next)
	for _, bucket := range s.seats {
		next[bucket]++
	}
	s.next, s.runs, s.stages, s.batches = next, s.runs[:0], s.stages[:0], 0
	for _, series := range [...]int{0, anchoredBucket} {
		for first := series; first < len(next); first += 1 << colourShift {
			s.addStage(next[first:min(len(next), first+len(variants))], variants, series != 0)
		}
	}
	seats := s.seats
	for k, bucket := range seats {
		seats[k] = next[bucket]
		next[bucket]++
	}
}

// addStage replaces each bucket's count with its first seat.
func (s *schedule) addStage(counts []uint32, variants []variant, anchored bool) {
	start, firstRun := s.batches, len(s.runs)
	for i, count := range counts {
		if count > 0 {
			end := s.batches + (int(count)+width-1)/width
			s.runs = append(s.runs, run{s.batches, end, int(count), variants[i]})
			counts[i], s.batches = uint32(s.batches*width), end
		}
	}
	if s.batches > start {
		s.stages = append(s.stages, stage{start, s.batches, firstRun, len(s.runs), anchored})
	}
}

// share returns the same part of a run as a span is of its stage. Constraints in the same part of each run are about
// as old, and so mostly have bodies that no other worker writes.
func (r run) share(span crew.Span, of *stage) run {
	batches, total := int64(r.end-r.start), int64(of.end-of.start)
	if int64(span.End-span.Start) == total {
		return r
	}
	return r.clip(r.start+int(batches*int64(span.Start)/total), r.start+int(batches*int64(span.End)/total))
}

// clip returns the part of a run that is in a range of batches. Its count is not positive if there is none.
func (r run) clip(start, end int) run {
	start, end = max(start, r.start), min(end, r.end)
	return run{start, end, min(r.count-(start-r.start)*width, (end-start)*width), r.variant}
}
