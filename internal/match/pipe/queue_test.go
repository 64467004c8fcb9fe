package pipe

import "testing"

func TestABurstLeavesLittleMemoryBehind(t *testing.T) {
	const burst = maxUnread / (1 + overhead)
	var q queue
	var spare []byte
	for range burst {
		q.push([]byte{1})
	}
	for range burst {
		spare = q.pop(spare)
	}
	for range burst {
		q.push(make([]byte, 1500))
		spare = q.pop(spare)
	}
	held := 0
	for _, item := range q.items {
		held += cap(item)
	}
	if held > maxUnread {
		t.Errorf("an empty queue holds %d bytes", held)
	}
}
