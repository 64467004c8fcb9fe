package replay

import (
	"fmt"

	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/probe"
)

// ProbeMismatch is the first probe that is not as it was recorded.
type ProbeMismatch struct {
	Tick     int64  `json:"tick"`
	Index    int    `json:"index"`    // among the probes of that tick, from 0
	Recorded *Probe `json:"recorded"` // nil if this run's is extra
	Now      *Probe `json:"now"`      // nil if this run missed it
}

// String returns one line, which is safe to print.
func (p *Probe) String() string {
	return plain.Line(fmt.Sprintf("tick %d: %s = %s%s", p.Tick, p.name(), p.value(), p.place()))
}

func (p *Probe) name() string {
	if p.Name == "" && p.Stack == nil {
		return "a probe"
	}
	return fmt.Sprintf("probe %q", p.Name)
}

func (p *Probe) value() string {
	if p.Value == "" {
		return fmt.Sprintf("(hash %x)", p.Hash)
	}
	return p.Value
}

func (p *Probe) place() string {
	if len(p.Stack) == 0 {
		return ""
	}
	return fmt.Sprintf(", at %s:%d", p.Stack[0].File, p.Stack[0].Line)
}

func (m *ProbeMismatch) summary() string {
	switch {
	case m.Now == nil:
		return fmt.Sprintf("%s is missing from tick %d%s", m.Recorded.name(), m.Tick, m.Recorded.place())
	case m.Recorded == nil:
		return fmt.Sprintf("%s is extra in tick %d%s", m.Now.name(), m.Tick, m.Now.place())
	case m.Recorded.Stack != nil && m.Recorded.Name != m.Now.Name:
		return fmt.Sprintf("%s comes in place of %s in tick %d%s", m.Now.name(), m.Recorded.name(), m.Tick, m.Now.place())
	}
	return fmt.Sprintf("%s differs in tick %d%s", m.Now.name(), m.Tick, m.Now.place())
}

func (m *ProbeMismatch) explain(l *lines) {
	if m.Recorded != nil {
		l.add("  recorded: %s", m.Recorded.value())
		l.addStack("    ", m.Recorded.Stack)
	}
	if m.Now != nil {
		l.add("  now:      %s", m.Now.value())
		l.addStack("    ", m.Now.Stack)
	}
	if m.Recorded != nil && m.Now != nil {
		if at := firstDifference(m.Recorded.Value, m.Now.Value); at > easilySeen {
			l.add("  they first differ at: ...%.60s != ...%.60s", m.Recorded.Value[at-20:], m.Now.Value[at-20:])
		}
	}
	if m.Recorded != nil && m.Recorded.Value == "" && len(m.Recorded.Stack) < 2 {
		l.add("  Record with full probes to see the recorded value and its stack.")
	}
}

// easilySeen is how far into two values a person can spot a difference unaided.
const easilySeen = 60

func firstDifference(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return i
		}
	}
	return -1
}

// probeCheck compares a run's probes with the recorded ones, up to the first that differs.
type probeCheck struct {
	reader  probeReader
	onMatch func(*Probe)

	expected *Probe
	tick     int64
	index    int
	matched  int64
	mismatch *ProbeMismatch
	err      error
}

func newProbeCheck(f *File, onMatch func(*Probe)) *probeCheck {
	c := &probeCheck{reader: probeReader{level: f.Probes, cursor: f.start.At(f.start.Offset())}, onMatch: onMatch, tick: f.FirstTick + 1}
	c.advance()
	return c
}

func (c *probeCheck) advance() {
	if c.expected, c.err = c.reader.next(); c.err == nil && c.expected != nil && c.expected.Tick < c.tick {
		c.err = fmt.Errorf("%w: its probes are out of order", ErrDamaged)
	}
}

func (c *probeCheck) due() *Probe {
	if c.expected != nil && c.expected.Tick == c.tick {
		return c.expected
	}
	return nil
}

func (c *probeCheck) hear(hit *probe.Hit) {
	if c.mismatch != nil || c.err != nil {
		return
	}
	recorded := c.due()
	if recorded == nil || !c.same(recorded, hit) {
		c.mismatch = &ProbeMismatch{c.tick, c.index, recorded, c.describe(hit)}
		return
	}
	if c.onMatch != nil {
		c.onMatch(c.describe(hit))
	}
	c.index++
	c.matched++
	c.advance()
}

// same leaves the place out, since lines move whenever the source is edited.
func (c *probeCheck) same(recorded *Probe, hit *probe.Hit) bool {
	if c.reader.level == LightProbes {
		return recorded.Hash == lightHash(hit)
	}
	return recorded.Hash == hit.Hash && recorded.Name == clip(hit.Name)
}

func (c *probeCheck) describe(hit *probe.Hit) *Probe {
	return &Probe{c.tick, hit.Name, hit.Hash, hit.Value(), hit.Stack(maxCalls)}
}

func (c *probeCheck) endTick() {
	if missing := c.due(); missing != nil && c.mismatch == nil && c.err == nil {
		c.mismatch = &ProbeMismatch{Tick: c.tick, Index: c.index, Recorded: missing}
	}
	c.tick, c.index = c.tick+1, 0
}
