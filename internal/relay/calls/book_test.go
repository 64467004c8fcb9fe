package calls

import (
	"testing"
	"time"
)

func TestACodeBelongsToItsSecretUntilItIsForgotten(t *testing.T) {
	b, now, first, second := NewBook(10), time.Now(), new(Host), new(Host)
	if !b.Add("code", "own", first, now) || b.Add("code", "other", second, now) || !b.Add("code", "own", second, now) {
		t.Fatal("the secret does not decide who has the code")
	}
	b.Remove("code", first, Away, now)
	if h, state := b.Find("code", now.Add(time.Hour)); h != second || state != Present {
		t.Fatal("the end of an old connection has unlisted the new one")
	}
	b.Remove("code", second, Away, now)
	if _, state := b.Find("code", now.Add(memory)); state != Away || b.Add("code", "other", first, now) {
		t.Fatal("a host that is away has lost its code")
	}
	later := now.Add(memory + time.Minute)
	if _, state := b.Find("code", later); state != Unknown || !b.Add("next", "other", first, later) || len(b.entries) != 1 {
		t.Errorf("the state is %v, and %d codes are kept", state, len(b.entries))
	}
}
