package cards

import (
	"math"

	"github.com/lockstep/lockstep/physics/internal/geom"
)

const queueSize = 4 * width

// Queue gathers pairs of boxes, or of circles. It needs cpu.HasVectors.
type Queue struct {
	Circles bool

	batches [queueSize / width]batch
	tags    [queueSize]uint32
	hits    [queueSize]uint8
	count   uint32
}

// Add takes a pair if wanted is 1. A branch on that would be mispredicted.
func (q *Queue) Add(shapeA, shapeB, tag, wanted uint32) {
	lane := q.count % queueSize
	c := &q.batches[lane/width]
	c.a[lane%width], c.b[lane%width], q.tags[lane] = shapeA*quadsPerCard, shapeB*quadsPerCard, tag
	q.count += wanted
}

// IsFull reports whether Collide must come before the next Add.
func (q *Queue) IsFull() bool { return q.count == queueSize }

// Collide empties the queue, and returns the lanes of the pairs that have a contact. They last until the next Add.
// Lanes beyond the last pair work on earlier pairs' cards, or on the first card, to no effect.
func (q *Queue) Collide(c Deck) []uint8 {
	if q.count == 0 {
		return nil
	}
	collideAVX2(q.batches[:(q.count+width-1)/width], &frame{c, c[1:], c[2:], c[3:]}, variants[geom.Bit(q.Circles)])
	var hits uint32
	for lane := range q.count {
		q.hits[hits%queueSize] = uint8(lane)
		hits += geom.Bit(q.batches[lane%queueSize/width].apart[lane%width] <= 0)
	}
	q.count = 0
	return q.hits[:hits]
}

// Tag returns what a lane's pair was added with.
func (q *Queue) Tag(lane uint8) uint32 { return q.tags[lane%queueSize] }

// Read sets m to a lane's manifold.
func (q *Queue) Read(m *geom.Manifold, lane uint8) {
	q.batches[lane%queueSize/width].read(m, lane, 2-geom.Bit(q.Circles))
}

func (c *batch) read(m *geom.Manifold, lane uint8, count uint32) {
	i, p, q := lane%width, &m.Points[0], &m.Points[1]
	m.Count, m.Normal.X, m.Normal.Y = count, c.normalX[i], c.normalY[i]
	p.Anchor.X, p.Anchor.Y, p.Gap, p.Feature = c.x[i], c.y[i], c.gap[i], math.Float32bits(c.feature[i])&0xffff
	q.Anchor.X, q.Anchor.Y, q.Gap, q.Feature = c.otherX[i], c.otherY[i], c.otherGap[i], math.Float32bits(c.otherFeature[i])&0xffff
}
