package spy

import "reflect"

// queue is a pinned channel, with what it held at the start of each tick of the run that uses it.
type queue struct {
	channel reflect.Value
	first   []reflect.Value // before it was first used
	held    map[int64][]reflect.Value
}

// No check rolls back further than this.
const queueHistory = 128

var (
	queues    = map[int]map[uintptr]*queue{} // by run
	lastSteps = map[int]int64{}
)

// Queue stands for a channel in a field. Pinned, its contents are rolled back with the state.
func Queue[C any](site int, channel C) C {
	if c := reflect.ValueOf(channel); c.Cap() > 0 && hit(site) {
		mu.Lock()
		defer mu.Unlock()
		if queues[call.Run] == nil {
			queues[call.Run] = map[uintptr]*queue{}
		}
		if call.Hook == Step && queues[call.Run][c.Pointer()] == nil {
			q := &queue{channel: c, held: map[int64][]reflect.Value{}}
			q.first, queues[call.Run][c.Pointer()] = q.drain(), q
			q.fill(q.first)
		}
	}
	return channel
}

// rewindQueues comes before each step. A tick that is not the next one means that the state was restored.
func rewindQueues() {
	for _, q := range queues[call.Run] {
		contents := q.drain()
		if call.Tick <= lastSteps[call.Run] {
			var known bool
			if contents, known = q.held[call.Tick]; !known {
				contents = q.first
			}
		}
		q.held[call.Tick] = contents
		delete(q.held, call.Tick-queueHistory)
		q.fill(contents)
	}
	lastSteps[call.Run] = call.Tick
}

func (q *queue) drain() (contents []reflect.Value) {
	for range q.channel.Len() {
		if value, ok := q.channel.TryRecv(); ok {
			contents = append(contents, value)
		}
	}
	return contents
}

func (q *queue) fill(contents []reflect.Value) {
	defer func() { _ = recover() }() // a closed channel cannot be filled, and then the experiment fails as it should
	for _, value := range contents {
		q.channel.TrySend(value)
	}
}
