package pipe

// queue holds copies of byte strings, and reuses their memory.
type queue struct {
	items [][]byte
	first int
	count int
	bytes int
}

const (
	// overhead makes a flood of tiny items count for what it costs.
	overhead = 32
	// MaxReused keeps one large transfer from pinning its memory for the rest of the match.
	MaxReused = 2 << 10
	// maxIdle does the same for one burst, whose every place in the ring could come to hold that much.
	maxIdle = 2 * maxDatagrams
)

func (q *queue) push(data []byte) {
	if q.count == len(q.items) {
		grown := make([][]byte, max(4, 2*q.count))
		n := copy(grown, q.items[q.first:])
		copy(grown[n:], q.items[:q.first])
		q.items, q.first = grown, 0
	}
	item := &q.items[(q.first+q.count)%len(q.items)]
	*item = append((*item)[:0], data...)
	q.count, q.bytes = q.count+1, q.bytes+len(data)+overhead
}

// pop returns the oldest item, and takes spare in exchange.
func (q *queue) pop(spare []byte) []byte {
	if cap(spare) > MaxReused {
		spare = nil
	}
	item := q.items[q.first]
	q.items[q.first], q.first = spare, (q.first+1)%len(q.items)
	q.count, q.bytes = q.count-1, q.bytes-len(item)-overhead
	if q.count == 0 && len(q.items) > maxIdle {
		*q = queue{}
	}
	return item
}
