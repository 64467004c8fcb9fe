package trial

import (
	"slices"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/job"
)

func TestTimesAreSummarised(t *testing.T) {
	var times []float32
	for i := range 200 {
		times = append(times, float32(i*37%200+1)) // 1 to 200, shuffled
	}
	want := []job.SlowTick{{Tick: 28, Time: 200}, {Tick: 55, Time: 199}, {Tick: 82, Time: 198}, {Tick: 109, Time: 197}, {Tick: 136, Time: 196}}
	if got := slowest(times, 1); !slices.Equal(got, want) {
		t.Errorf("the slowest are %v", got)
	}
	if got := summarise(times); got != (job.Run{Mean: 100.5, P50: 100, P90: 180, P99: 198, Max: 200}) {
		t.Errorf("got %+v", got)
	}
}
