package turn

import (
	"sync"

	"github.com/lockstep/lockstep/internal/match/pipe/limit"
)

// maxPerCredential allows for a machine with several network adapters, each of which makes an allocation.
const maxPerCredential = 4

// quota counts allocations. pion asks before it makes one and reports afterwards, and only on one goroutine.
type quota struct {
	perSource, all int

	mu           sync.Mutex
	bySource     map[limit.Source]int
	byCredential map[string]int
	total        int
}

func newQuota(perSource, all int) *quota {
	return &quota{perSource: perSource, all: all, bySource: map[limit.Source]int{}, byCredential: map[string]int{}}
}

func (q *quota) allows(credential string, source limit.Source) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.total < q.all && q.bySource[source] < q.perSource && q.byCredential[credential] < maxPerCredential
}

func (q *quota) add(credential string, source limit.Source, change int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.total += change
	count(q.bySource, source, change)
	count(q.byCredential, credential, change)
}

func count[K comparable](counts map[K]int, key K, change int) {
	counts[key] += change
	if counts[key] == 0 {
		delete(counts, key)
	}
}

func (q *quota) held() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.total
}
