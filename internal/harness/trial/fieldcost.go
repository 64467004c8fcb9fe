package trial

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state"
)

const (
	shownFields = 5
	// A field is named if it has a twentieth of the upkeep, and enough of it to tell from noise.
	leastShare  = 20
	leastUpkeep = time.Microsecond
	// A field is timed on so many ticks, each at its best of so many runs.
	sampleTicks = 4
	sampleRuns  = 4
)

// A fieldMeter times a field by saving, restoring and hashing the live state under rules that skip all the others.
// That is the real work on the real memory, and it ends at a pointer back to the root.
type fieldMeter[S, I any] struct {
	stage[S, I]
	run   *run[S, I]
	match *script[I]
	rules []state.Rule

	samples  *lockstep.History[S, I] // the whole state at each tick that is timed, and at the one before
	rollback int64
	least    time.Duration
	found    []meteredField[S]
}

// A meteredField is the difference between two schemas.
type meteredField[S any] struct {
	job.FieldCost
	with, without *state.Schema[S]
	cure          func(job.FieldCost) string
}

// dearestFields returns the fields that cost most in the frame that ends at a tick.
func (s stage[S, I]) dearestFields(match *script[I], tick, rollback int64) ([]job.FieldCost, error) {
	r, err := s.start(report.Bench, match.setup)
	if err != nil {
		return nil, err
	}
	m := &fieldMeter[S, I]{stage: s, run: r, match: match, rules: s.game.Rules, samples: r.NewHistory(), rollback: rollback}
	if seal.On() { // as a Sim does, so that sealing's own tables are left out
		m.rules = append(slices.Clip(m.rules), state.Global(seal.MatchName, new(seal.Match)))
	}
	for {
		if r.Tick() >= tick-sampleTicks {
			m.samples.Save()
		}
		if r.Tick() == tick {
			break
		}
		if err := r.step(match.frames[r.Tick()]); err != nil {
			return nil, err
		}
	}
	if err := m.survey(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(m.found, func(a, b meteredField[S]) int { return cmp.Compare(b.Sum(), a.Sum()) })
	fields := []job.FieldCost{}
	for _, f := range m.found[:min(len(m.found), shownFields)] {
		if err := m.measureChanges(&f, false); err != nil {
			return nil, err
		}
		f.Cure = f.cure(f.FieldCost)
		fields = append(fields, f.FieldCost)
	}
	return fields, nil
}

// survey finds the dear parts of the state, and of what rules add to it.
func (m *fieldMeter[S, I]) survey() error {
	root := rootPart(m.run.State())
	whole := m.measure(m.run.Schema())
	m.least = max(leastUpkeep, whole.Sum()/leastShare)
	own, ownCost, err := m.measureWith(m.rules, nil)
	if err != nil {
		return err
	}
	// Two large times differ by noise alone, so this needs more than the usual share.
	if rest := whole.Less(ownCost); rest.Sum() > 4*m.least && m.copySize(m.run.Schema()) > m.copySize(own)*21/20 {
		m.note(meteredField[S]{job.FieldCost{Path: "(package variables)", Upkeep: rest}, m.run.Schema(), own, cureForVariables})
	}
	if reflect.TypeFor[S]().Kind() != reflect.Struct {
		return m.divide(root, own, nil, ownCost)
	}
	none := []choice{{owner: reflect.TypeFor[S]()}}
	views, viewsCost, err := m.measureWith(m.rules, none)
	if err != nil {
		return err
	}
	bare, bareCost, err := m.measureWith(nil, none)
	if err != nil {
		return err
	}
	m.note(meteredField[S]{job.FieldCost{Path: "(Pointees rules)", Upkeep: viewsCost.Less(bareCost)}, views, bare, cureForPointees})
	_, err = m.divideFields(root, own, ownCost)
	return err
}

func (m *fieldMeter[S, I]) copySize(schema *state.Schema[S]) int {
	history := toolbox.Of(schema).NewHistory()
	m.run.With(func(v *S) { history.Insert(0, v) })
	copied, _ := history.Size()
	return copied
}

func (m *fieldMeter[S, I]) note(f meteredField[S]) {
	if f.Sum() >= m.least {
		m.found = append(m.found, f)
	}
}

// divide notes the dear fields inside a part, and the part itself for what they leave of its cost.
func (m *fieldMeter[S, I]) divide(p part, with, without *state.Schema[S], cost job.Upkeep) error {
	shape, noted := p.shape(), len(m.found)
	f := meteredField[S]{job.FieldCost{Path: cmp.Or(p.path, "(root)"), Type: p.typ.String(), Upkeep: cost}, with, without, shape.cure}
	if shape.places == 1 && len(p.fields()) > 0 {
		// A table that never changes has one cure, whatever is in it.
		if err := m.measureChanges(&f, true); err != nil || f.Changed == 0 {
			m.note(f)
			return err
		}
	}
	rest, err := m.divideFields(p, with, cost)
	// What is left of one struct is its small fields, which no cure fits. Of a list, it is the elements.
	if len(m.found) == noted || shape.elements > 0 && rest.Sum() > cost.Sum()/4 {
		f.Upkeep = rest
		m.note(f)
	}
	return err
}

// divideFields notes the dear fields inside a part, and returns what they leave of its cost.
func (m *fieldMeter[S, I]) divideFields(p part, whole *state.Schema[S], cost job.Upkeep) (rest job.Upkeep, err error) {
	fields := p.fields()
	if len(fields) == 0 {
		return cost, nil
	}
	without, base, err := m.measureWith(m.rules, fields[0].wayWith(nil, false))
	if err != nil {
		return cost, nil //nolint:nilerr // two types share the name, so no rule can take this one apart
	}
	var overlapping []part
	for _, field := range fields {
		with, own, err := m.measureWith(m.rules, field.way)
		if err != nil {
			return cost, err
		}
		// Less than a third of what it was measured against may be noise.
		own, size := own.Less(base), m.copySize(with)-m.copySize(without)
		if own.Sum() < max(m.least, base.Sum()/3) || size <= 0 {
			continue
		}
		others, err := schemaFor[S](m.rules, field.wayWith([]string{field.name()}, true))
		if err != nil {
			return cost, err
		}
		if m.copySize(whole)-m.copySize(others) < size/2 {
			overlapping = append(overlapping, field)
			continue
		}
		if err := m.divide(field, with, without, own); err != nil {
			return cost, err
		}
		cost = cost.Less(own)
	}
	shared, err := m.noteOverlapping(overlapping, without, base)
	return cost.Less(shared), err
}

// noteOverlapping notes as one the fields that mostly lead to the same objects, such as a list and its index.
func (m *fieldMeter[S, I]) noteOverlapping(fields []part, without *state.Schema[S], base job.Upkeep) (job.Upkeep, error) {
	if len(fields) == 0 {
		return job.Upkeep{}, nil
	}
	var paths, names []string
	telling := fields[0].shape()
	for _, field := range fields {
		paths, names = append(paths, field.path), append(names, field.name())
		if s := field.shape(); telling.library == "" && (s.library != "" || s.elements > telling.elements) {
			telling = s
		}
	}
	telling.name = "" // a cache among them does not make them all one
	with, cost, err := m.measureWith(m.rules, fields[0].wayWith(names, false))
	m.note(meteredField[S]{job.FieldCost{Path: strings.Join(paths, ", "), Upkeep: cost.Less(base)}, with, without, telling.cure})
	return cost.Less(base), err
}

// schemaFor returns a schema of the state along one way into it, without its package variables.
func schemaFor[S any](rules []state.Rule, way []choice) (*state.Schema[S], error) {
	schema, err := state.NewSchema[S](append(slices.Clip(rules), skipsFor[S](way)...)...)
	if err != nil {
		return nil, err
	}
	return state.NewSchemaLike[S](schema)
}

func (m *fieldMeter[S, I]) measureWith(rules []state.Rule, way []choice) (*state.Schema[S], job.Upkeep, error) {
	schema, err := schemaFor[S](rules, way)
	if err != nil {
		return nil, job.Upkeep{}, err
	}
	return schema, m.measure(schema), nil
}

// measure returns a frame's upkeep under a schema. It leaves the state as it was, at the last sample.
func (m *fieldMeter[S, I]) measure(schema *state.Schema[S]) job.Upkeep {
	r, history, samples := m.run, toolbox.Of(schema).NewHistory(), m.samples.Ticks()
	ticks := len(samples) - 1
	best := make([]struct{ save, restore, checksum bestTime }, ticks)
	for range sampleRuns {
		m.goTo(samples[0])
		r.With(func(v *S) {
			history.Insert(history.Len(), v)
			schema.Checksum(v)
		})
		for i := range best {
			m.stepTo(samples[i+1])
			history.Delete(0, history.Len()-1)
			r.With(func(v *S) {
				best[i].save.try(func() { history.Insert(1, v) })
				best[i].checksum.try(func() { schema.Checksum(v) })
				best[i].restore.try(func() { history.Restore(0) })
				history.Restore(1)
			})
		}
	}
	m.goTo(samples[ticks])
	var frame job.Upkeep
	for _, tick := range best {
		frame.Save += tick.save.took * time.Duration(m.rollback+1) / time.Duration(ticks)
		frame.Restore += tick.restore.took * time.Duration(min(1, m.rollback)) / time.Duration(ticks)
		frame.Checksum += tick.checksum.took / time.Duration(ticks)
	}
	return frame
}

// goTo also mends the state. Restoring one field back and forth spoils an object that has moved from it to another.
func (m *fieldMeter[S, I]) goTo(tick int64) {
	m.run.call(report.Restored, tick, func() { m.samples.Restore(tick) })
}

// stepTo is goTo by way of the tick's own Step. A restore tells a paged array only of the pages that differ,
// and a Step tells it of all that it asked to write, which is what they cost.
func (m *fieldMeter[S, I]) stepTo(tick int64) {
	m.goTo(tick - 1)
	_ = m.run.step(m.match.frames[tick-1]) // it has run before, and its result is replaced
	m.goTo(tick)
}

// measureChanges plays the whole match, or only until the field changes, to learn how large it gets and how much of it changes.
func (m *fieldMeter[S, I]) measureChanges(f *meteredField[S], untilChange bool) error {
	r, err := m.start(report.Bench, m.match.setup)
	if err != nil {
		return err
	}
	var total int64
	with, without := newChangeMeter(f.with), newChangeMeter(f.without)
	for {
		r.With(func(v *S) {
			copied, changed := with(v)
			otherCopied, otherChanged := without(v)
			f.Bytes, total = max(f.Bytes, copied-otherCopied), total+int64(max(0, changed-otherChanged))
		})
		if ticks := int64(len(m.match.frames)); r.Tick() == ticks || untilChange && total > 0 {
			f.Changed = int((total + ticks - 1) / ticks)
			return nil
		}
		if err := r.step(m.match.frames[r.Tick()]); err != nil {
			return err
		}
	}
}

// newChangeMeter returns a function that gives the size of a state, and of its changes since the last call.
func newChangeMeter[S any](schema *state.Schema[S]) func(*S) (copied, changed int) {
	if schema == nil {
		return func(*S) (int, int) { return 0, 0 }
	}
	history := toolbox.Of(schema).NewHistory()
	return func(v *S) (copied, changed int) {
		history.Insert(history.Len(), v)
		history.Trim()
		copied, changed = history.Size()
		history.Delete(0, history.Len()-1)
		return copied, changed
	}
}
