package boxes

import (
	"math"

	"github.com/lockstep/lockstep/physics/internal/geom"
)

const queueSize = 4 * width

// Queue gathers pairs of boxes. It needs cpu.HasVectors.
type Queue struct {
	batches [queueSize / width]batch
	tags    [queueSize]uint32
	hits    [queueSize]uint8
	count   uint32
}

// Add takes a pair if wanted is 1, and reports whether the queue is then full. A branch on that would be mispredicted.
func (q *Queue) Add(shapeA, shapeB, tag, wanted uint32) bool {
	lane := q.count % queueSize
	c := &q.batches[lane/width]
	c.a[lane%width], c.b[lane%width], q.tags[lane] = shapeA*quadsPerCard, shapeB*quadsPerCard, tag
	q.count += wanted
	return q.count == queueSize
}

// Collide empties the queue, and returns the lanes of the pairs that have a contact. They last until the next Add.
// Lanes beyond the last pair work on earlier pairs' cards, or on the first card, to no effect.
func (q *Queue) Collide(c Cards) []uint8 {
	if q.count == 0 {
		return nil
	}
	collideAVX2(q.batches[:(q.count+width-1)/width], &frame{c, c[1:], c[2:], c[3:]}, 0)
	var hits uint32
	for lane := range q.count {
		q.hits[hits%queueSize] = uint8(lane)
		hits += geom.Bit(q.batches[lane%queueSize/width].apart[lane%width] <= 0)
	}
	q.count = 0
	return q.hits[:hits]
}

// Features sets the count and the features of m to those of a lane, and returns the pair's tag.
func (q *Queue) Features(m *geom.Manifold, lane uint8) uint32 {
	c, i := &q.batches[lane%queueSize/width], lane%width
	m.Count, m.Points[0].Feature, m.Points[1].Feature = 2, math.Float32bits(c.feature[i])&0xffff, math.Float32bits(c.otherFeature[i])&0xffff
	return q.tags[lane%queueSize]
}

// Read sets all of m.
func (q *Queue) Read(m *geom.Manifold, lane uint8) {
	c, i, p := &q.batches[lane%queueSize/width], lane%width, &m.Points
	q.Features(m, lane)
	m.Normal.X, m.Normal.Y = c.normalX[i], c.normalY[i]
	p[0].Anchor.X, p[0].Anchor.Y, p[0].Gap = c.x[i], c.y[i], c.gap[i]
	p[1].Anchor.X, p[1].Anchor.Y, p[1].Gap = c.otherX[i], c.otherY[i], c.otherGap[i]
}
