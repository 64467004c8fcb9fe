package fields

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

// View divides states into cells, by some fields that are each cut into steps.
type View struct {
	ID uint64
	// Weight is its share of the search.
	Weight float64
	fields []int32
	scales []float64
}

// plan is the present choice of views.
type plan struct {
	Views []View
	// Plans counts how often the Views have been chosen.
	Plans int

	experiments, planned int     // in all, and at the last choice
	tried                float64 // the same count, but faded as those of the fields are
	running              float64 // how often the most restless field is
	plannedDemotions     int
	steps                map[int32]int // the binary exponent of each chosen field's step
}

// Limits on the views.
const (
	maxSingles  = 10
	maxGroups   = 3
	maxSmall    = 12
	maxBoard    = 128
	smallRange  = 24
	leastWeight = 0.12

	firstExperiments = 24
)

// IsPuzzled reports whether experiments are needed more than usual.
func (m *Model) IsPuzzled() bool {
	return m.experiments < 4*firstExperiments || m.Demotions > m.plannedDemotions && m.experiments-m.planned < firstExperiments
}

func (m *Model) replanIfDue() {
	since := m.experiments - m.planned
	isOld := since >= max(firstExperiments, m.planned/2)
	if isOld || since >= max(firstExperiments, m.planned/16) && m.Demotions > m.plannedDemotions {
		m.Replan()
	}
	if isOld && m.tried > 8*firstExperiments {
		m.tried /= 2
		for i := range m.fields {
			m.fields[i].experiments.fade()
		}
	}
}

// step is the binary exponent of the field's usual move in one tick.
func (f *field) step() int {
	step := int(math.Round(float64(f.magnitudes) / float64(max(1, f.moves))))
	if !f.Float {
		return max(0, step)
	}
	return step
}

func (f *field) span() int { return math.Ilogb(max(f.high-f.low, 1e-9)) }

func (f *field) isSmall() bool {
	return f.Label && len(f.values) <= smallRange || !f.Label && !f.Float && f.high-f.low <= smallRange
}

// isChaotic is true of random numbers and hashes: they have many values, and cross much of their range in one tick.
func (f *field) isChaotic() bool {
	if f.Label {
		return f.hasManyValues()
	}
	margin := 2 // in binary digits, between the usual move and the range
	switch {
	case f.Float:
		margin = 3
	case f.span() >= 29:
		margin = 8
	case f.span() >= 8:
		margin = 4
	}
	return !f.isSmall() && f.moves >= 8 && f.step() >= f.span()-margin
}

func (f *field) isCounter() bool { return f.rose != f.fell }

// restlessness is 1 for a clock. Even that stands still while the game is paused or over.
func (m *Model) restlessness(f *field) float64 {
	return min(1, f.experiments.restless/(f.experiments.changed+1)/m.running)
}

// isTimer is true of a field that counts ticks by itself, though an input may start it again.
func (m *Model) isTimer(f *field) bool {
	return !f.Float && 2*f.unitMoves > f.moves && m.restlessness(f) > 0.6 && !coordinate.MatchString(f.Path)
}

// worth is high for a field that the inputs move directly, and that then stays where they left it.
func (m *Model) worth(i int32) float64 {
	f := &m.fields[i]
	e := f.experiments
	if !f.isFast || e.steered == 0 || f.isChaotic() {
		return 0
	}
	worth := math.Sqrt(e.steered*e.direct) / (e.changed + 2) * (0.25 + e.lasted/e.steered) * (1 - 0.85*m.restlessness(f)) * math.Sqrt(e.changed/m.tried)
	if f.isSelfDriven {
		worth /= 8
	}
	if m.fastIn[f.Class] >= crowd {
		worth /= 3
	}
	if f.Summed {
		worth /= 2
	}
	if f.isCounter() || m.isTimer(f) {
		worth /= 2
	}
	if _, isChosen := m.steps[i]; isChosen { // what a view has found is lost with it
		worth *= 1.3
	}
	return worth
}

// Replan chooses the views.
func (m *Model) Replan() {
	m.running = 0.3
	for i := range m.fields {
		m.running = max(m.running, m.fields[i].experiments.restless/(m.fields[i].experiments.changed+8))
	}
	worth := make([]float64, len(m.fields))
	var ranked []int32
	for i := range worth {
		if worth[i] = m.worth(int32(i)); worth[i] > 0 {
			ranked = append(ranked, int32(i))
		}
	}
	slices.SortStableFunc(ranked, func(a, b int32) int { return cmp.Compare(worth[b], worth[a]) })
	before := m.steps
	m.Views, m.steps = nil, map[int32]int{}
	for _, i := range ranked {
		m.steps[i] = m.fields[i].step()
		if old, known := before[i]; known && max(old-m.steps[i], m.steps[i]-old) <= 1 && !m.fields[i].isSmall() {
			m.steps[i] = old
		}
	}
	m.chooseViews(ranked, worth)
	m.Views = slices.DeleteFunc(m.Views, func(v View) bool { return v.Weight < leastWeight })
	slices.SortStableFunc(m.Views, func(a, b View) int { return cmp.Compare(b.Weight, a.Weight) })
	m.ignoreTheRest()
	m.Plans++
	m.planned, m.plannedDemotions = m.experiments, m.Demotions
}

func (m *Model) chooseViews(ranked []int32, worth []float64) {
	first := func(list []int32, n int) []int32 { return list[:min(n, len(list))] }
	where := func(list []int32, keep func(*field) bool) []int32 {
		return slices.DeleteFunc(slices.Clone(list), func(i int32) bool { return !keep(&m.fields[i]) })
	}
	const fine, medium, coarse = 1024, 64, 16

	// A counter or a timer in a cell would make every visit a first one.
	roaming := where(ranked, func(f *field) bool { return !f.isCounter() && !m.isTimer(f) })
	wide := where(roaming, func(f *field) bool { return !f.Label && (f.Float || f.high-f.low > 2) })
	var positions []int32
	for rest, group := wide, 0; len(rest) > 0 && group < maxGroups; group++ {
		holder := m.fields[rest[0]].Holder
		weight := max(0.1, worth[rest[0]]/worth[wide[0]]) / float64(1+group)
		members := where(rest, func(f *field) bool { return f.Holder == holder })
		rest = where(rest, func(f *field) bool { return f.Holder != holder })
		if members = m.withCoordinatesFirst(members); len(members) == 1 && m.fields[members[0]].isSmall() {
			weight /= 8 // such as a cursor, which means little by itself
		}
		m.addView(3*weight, fine, first(members, 2)...)
		m.addView(2*weight, medium, first(members, 2)...)
		m.addView(2*weight, medium, first(members, 3)...)
		m.addView(weight, coarse, first(members, 5)...)
		positions = append(positions, first(members, 2)...)
	}
	m.addView(1, fine, first(wide, 2)...)
	m.addView(0.5, coarse, first(positions, 4)...)
	isNoisy := m.noisyClasses()
	small := where(roaming, func(f *field) bool {
		return f.isSmall() && !isNoisy[f.Class]
	})
	lasting := where(small, func(f *field) bool { return f.experiments.lasted >= f.experiments.steered/3 })
	m.addView(0.5, medium, first(small, maxSmall)...)
	m.addView(3, medium, first(lasting, maxSmall)...)
	m.addView(6, medium, first(slices.Concat(lasting, m.seldomMoved(lasting, isNoisy)), maxBoard)...)
	m.addView(2, medium, slices.Concat(first(lasting, maxSmall), first(positions, 2))...)
	m.addView(2, medium, slices.Concat(first(lasting, maxSmall/3), first(positions, 2))...)
	// The ranking can be wrong, so each plan also tries another pair.
	if near := first(wide, 8); len(near) > 2 {
		luck := Mix(uint64(m.Plans), 1)
		m.addView(0.5, medium, near[luck%uint64(len(near))], near[luck>>8%uint64(len(near))])
	}
	for rank, i := range first(ranked, maxSingles) {
		m.addView(max(leastWeight, worth[i]/worth[ranked[0]]*2/float64(2+rank)), fine, i)
	}
}

// The usual names of fields.
var (
	coordinate = regexp.MustCompile(`(?:[.p_][xy]|[XY]|(?i:row|col|column|pos[xy]))(?i:pos|position)?(?:\[\d+\])?$`)
	speed      = regexp.MustCompile(`(?i)\.(?:[vda]|vel\w*|speed\w*|acc\w*)\.?[xy]$`)
)

// withCoordinatesFirst moves a pair that is named like a position to the front. A height falls back as surely as a speed does,
// so experiments cannot tell the two apart.
func (m *Model) withCoordinatesFirst(members []int32) []int32 {
	var pair, rest []int32
	for _, i := range members {
		if path := m.fields[i].Path; len(pair) < 2 && coordinate.MatchString(path) && !speed.MatchString(path) {
			pair = append(pair, i)
		} else {
			rest = append(rest, i)
		}
	}
	if len(pair) < 2 {
		return members
	}
	return append(pair, rest...)
}

// noisyClasses finds those with a field that changes by itself.
func (m *Model) noisyClasses() map[string]bool {
	isNoisy := map[string]bool{}
	for i := range m.fields {
		if f := &m.fields[i]; f.isSelfDriven || m.restlessness(f) > 0.25 {
			isNoisy[f.Class] = true
		}
	}
	return isNoisy
}

// seldomMoved lists the other small fast fields that experiments have hardly seen steered, such as the far cells of a board.
// To leave out one of those would make different boards look alike, and the search would stop short.
func (m *Model) seldomMoved(lasting []int32, isNoisy map[string]bool) (list []int32) {
	for i := range m.fields {
		f := &m.fields[i]
		if f.isFast && f.isSmall() && !isNoisy[f.Class] && f.experiments.steered < 3 && !f.isCounter() && !slices.Contains(lasting, int32(i)) {
			list = append(list, int32(i))
		}
	}
	return list
}

// addView cuts each field into about that many steps at most. A step is never less than the field moves in a tick or two.
func (m *Model) addView(weight float64, steps int, chosen ...int32) {
	v := View{Weight: weight, fields: slices.Compact(slices.Sorted(slices.Values(chosen)))}
	for _, i := range v.fields {
		f, exponent := &m.fields[i], 0
		if !f.isSmall() && !f.Label {
			exponent = max(m.steps[i], f.span()+1-math.Ilogb(float64(steps)))
		}
		if f.Float || exponent > 0 && len(v.fields) > 1 {
			exponent = max(exponent, m.steps[i]+1)
		}
		v.ID, v.scales = Mix(Mix(v.ID, f.name), uint64(exponent)), append(v.scales, math.Ldexp(1, -exponent))
	}
	if i := slices.IndexFunc(m.Views, func(old View) bool { return old.ID == v.ID }); i >= 0 {
		m.Views[i].Weight += weight
	} else if len(chosen) > 0 {
		m.Views = append(m.Views, v)
	}
}

func (m *Model) ignoreTheRest() {
	inView := map[int32]bool{}
	for _, v := range m.Views {
		for _, i := range v.fields {
			inView[i] = true
		}
	}
	ignored := make([]bool, len(m.fields))
	for i := range m.fields {
		f := &m.fields[i]
		if ignored[i] = f.isFast && !inView[int32(i)]; f.isIgnored && !ignored[i] {
			m.unread = append(m.unread, int32(i))
		}
		f.isIgnored = ignored[i]
		if !inView[int32(i)] {
			delete(m.steps, int32(i))
		}
	}
	m.reader.Ignore(ignored)
}

// Cell returns where the last state lies in a view.
func (m *Model) Cell(v *View) (cell uint64) {
	for k, i := range v.fields {
		bits := math.Float64bits(math.Floor(m.last[i]*v.scales[k]) + 0) // the sum turns -0 into 0
		cell = Mix(cell, bits^bits>>32)
	}
	return cell
}

// Exact returns the same as Cell would if the view had no steps.
func (m *Model) Exact(v *View) (hash uint64) {
	for _, i := range v.fields {
		bits := math.Float64bits(m.last[i])
		hash = Mix(hash, bits^bits>>32)
	}
	return hash
}

// Size returns how many fields the view has.
func (v *View) Size() int { return len(v.fields) }

// Steered names the fields of the main views.
func (m *Model) Steered() (paths []string) {
	for _, v := range m.Views {
		if v.Weight < m.Views[0].Weight/4 {
			break
		}
		for _, i := range v.fields {
			if path := strings.TrimPrefix(strings.ReplaceAll(m.fields[i].Path, "^", ""), "."); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Value returns one of the last state's numbers, chosen by any n. It prefers those that would be hard to guess, such as an id.
func (m *Model) Value(n uint64) (value float64) {
	for try := 0; try < 12 && len(m.last) > 0 && math.Abs(value) <= 8; try++ {
		n = Mix(n, 1)
		if i := n >> 16 % uint64(len(m.last)); m.last[i] != 0 && !m.fields[i].Label {
			value = m.last[i]
		}
	}
	return value
}
