package fields

// Stage is a point in one run of an experiment. The two runs start from one state, have different inputs for a while, and then none.
type Stage int

// The stages.
const (
	AlmostSteered Stage = iota // one tick before the next
	Steered                    // the inputs end
	Settling                   // after a while without them
	Settled                    // a little later
	stages
)

// Experiment holds the states of one experiment. The zero Experiment is ready, and can be used again.
type Experiment struct {
	start []float64
	runs  [2][stages][]float64
}

// experiments counts what a field did in those where it changed at all. Old ones fade.
type experiments struct {
	changed  float64
	steered  float64 // the runs differed
	direct   float64 // the same, with each shared among all the fields that differed, since a pause makes them all
	lasted   float64 // and still did at the end
	restless float64 // it was still changing at the end
}

func (e *experiments) fade() {
	*e = experiments{e.changed / 2, e.steered / 2, e.direct / 2, e.lasted / 2, e.restless / 2}
}

// Start records the state that the reader has walked as the one that both runs start from.
func (m *Model) Start(e *Experiment) { e.start = append(e.start[:0], m.read(true)...) }

// Record records the state that the reader has walked as a stage of a run.
func (m *Model) Record(e *Experiment, run int, stage Stage) {
	e.runs[run][stage] = append(e.runs[run][stage][:0], m.read(true)...)
}

func at(values []float64, i int) float64 {
	if i < len(values) {
		return values[i]
	}
	return 0
}

// Learn takes in an experiment whose stages have all been recorded.
func (m *Model) Learn(e *Experiment) {
	m.tried++
	var steered []int
	for i := range m.fields {
		var runs [2][stages]float64
		for run := range runs {
			for stage := range stages {
				runs[run][stage] = at(e.runs[run][stage], i)
			}
		}
		if start := at(e.start, i); runs[0] != runs[1] || runs[0] != [stages]float64{start, start, start, start} {
			m.learn(int32(i), runs[0], runs[1])
		}
		if runs[0] != runs[1] {
			steered = append(steered, i)
		}
	}
	for _, i := range steered {
		m.fields[i].experiments.direct += 1 / float64(len(steered))
	}
	m.experiments++
	m.replanIfDue()
}

func (m *Model) learn(i int32, a, b [stages]float64) {
	f := &m.fields[i]
	e := &f.experiments
	e.changed++
	if a != b {
		e.steered++
	}
	if a[Settled] != b[Settled] {
		e.lasted++
	}
	if a[Settling] != a[Settled] || b[Settling] != b[Settled] {
		e.restless++
	}
	for _, run := range [...][stages]float64{a, b} {
		if run[AlmostSteered] != run[Steered] {
			f.noteMove(run[AlmostSteered], run[Steered], 1)
		}
	}
	// A slow clock, or something that wanders by itself, would make every situation a new one.
	byItself := e.changed - e.steered
	if !f.isFast && byItself >= 6 && byItself > m.tried/10 && (len(f.values) >= 6 || f.rose && f.fell) {
		f.isSelfDriven = true
		m.demote(i)
	}
}
