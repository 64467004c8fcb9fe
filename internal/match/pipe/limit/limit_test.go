package limit

import (
	"fmt"
	"testing"
	"time"
)

func TestASourceIsAnAddressOrASubscribersNetwork(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"192.0.2.1:1", "[::ffff:192.0.2.1]:2"}:    true,
		{"192.0.2.1:1", "192.0.2.2:1"}:             false,
		{"[2001:db8::1]:1", "[2001:db8::f:2]:1"}:   true,
		{"[2001:db8::1]:1", "[2001:db8:0:1::1]:1"}: false,
	} {
		if (SourceOf(pair[0]) == SourceOf(pair[1])) != same {
			t.Errorf("%v: the same is not %v", pair, same)
		}
	}
}

var a, b = SourceOf("192.0.2.1:1"), SourceOf("192.0.2.2:1")

func TestAQuotaForgetsWhatIsReleased(t *testing.T) {
	q := NewQuota(2, 3)
	if got := [...]Verdict{q.Take(a), q.Take(a), q.Take(a), q.Take(b), q.Take(b)}; got != [...]Verdict{Granted, Granted, SourceFull, Granted, AllFull} {
		t.Errorf("the verdicts are %v", got)
	}
	if q.Release(b); q.Held() != 2 || len(q.held) != 1 {
		t.Errorf("it holds %v", q.held)
	}
}

func TestARateRefillsEvenly(t *testing.T) {
	r, now := NewRate(3), time.Unix(1e9, 0)
	granted := func(s Source, after time.Duration) (n int) {
		for now = now.Add(after); r.Take(s, now); {
			n++
		}
		return n
	}
	if got := [...]int{granted(a, 0), granted(b, 0), granted(a, 19*time.Second), granted(a, time.Second), granted(a, time.Hour)}; got != [...]int{3, 3, 0, 1, 3} {
		t.Errorf("it grants %v", got)
	}
	if r.Charge(a, now); granted(a, 39*time.Second) != 0 || granted(a, time.Second) != 1 || len(r.paid) != 1 {
		t.Errorf("a debt is forgotten, or an idle source is kept: %v", r.paid)
	}
}

func TestManyAddressesNeitherGrowARateNorGetPastIt(t *testing.T) {
	r, now, granted := NewRate(5), time.Unix(1e9, 0), 0
	for i := range maxSources + 1000 {
		if r.Take(SourceOf(fmt.Sprintf("10.%d.%d.%d:1", i>>16, i>>8&255, i&255)), now) {
			granted++
		}
	}
	if granted != maxSources+5 || len(r.paid) != maxSources+1 {
		t.Errorf("it granted %d, and knows %d sources", granted, len(r.paid))
	}
}
