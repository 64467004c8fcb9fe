package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

func (t *trial[S, I]) process(ref *reference[S, I]) error {
	if len(t.Self.Args) == 0 {
		t.report.Skip(report.Process, "this system cannot start a process")
		return nil
	}
	request, err := ref.request()
	if err != nil {
		t.report.Skip(report.Process, err.Error())
		return nil
	}
	// One seed is enough to find a clock, and a soak should not spend its time asleep.
	if t.report.Runs == 1 && t.Only == nil {
		time.Sleep(time.Until(ref.ended.Truncate(time.Second).Add(time.Second)))
	}
	zone, offset := otherZone(ref.ended)
	request.ZoneOffset = &offset
	peer := job.Peer{
		Program: t.Self, Name: report.Process, Where: "in a fresh process",
		Why: "It had another time zone, environment and number of CPUs, ran a second later, and had played another match. " +
			"Look for those, and for package variables that are set at start-up or kept between matches.",
	}
	peer.OneCPU, peer.Env = true, otherEnvironment(zone, t.Reads)
	verdict, err := t.ask(peer, request)
	if err != nil {
		peer.Env = append(os.Environ(), "TZ="+zone, otherProcs())
		problem := err
		if verdict, err = t.ask(peer, request); err != nil {
			t.report.Skip(report.Process, err.Error())
			return nil
		}
		t.report.Warn(fmt.Sprintf("the fresh process kept this one's environment, because it could not start without it: %v", problem))
	}
	return t.judge(ref, peer, verdict)
}

// otherZone returns a time zone in which the hour, and the date too, differ from the local ones.
func otherZone(now time.Time) (name string, offset int) {
	const hour = 3600
	_, local := now.Zone()
	if name, offset = "Pacific/Kiritimati", local+13*hour+hour/4; now.Hour() < 12 {
		name, offset = "Pacific/Pago_Pago", local-13*hour-hour/4
	}
	return name, offset
}

func otherProcs() string {
	if runtime.GOMAXPROCS(0) == 1 {
		return "GOMAXPROCS=3"
	}
	return "GOMAXPROCS=1"
}

// needed are the variables, or their prefixes, without which a program may not start or find its files.
var needed = []string{"PATH", "TMP", "TEMP", "SYSTEMROOT", "WINDIR", "LD_", "DYLD_", "DISPLAY", "WAYLAND_", "XAUTHORITY", "GOCOVERDIR", "GODEBUG", "LOCKSTEP_"}

// otherEnvironment drops every variable that can be dropped, and changes those that programs tend to read.
func otherEnvironment(zone string, reads []string) []string {
	isNeeded := func(name string) bool {
		return slices.ContainsFunc(needed, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(name), prefix) })
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !isNeeded(entry) })
	for _, name := range reads {
		if os.Getenv(name) == "" && !isNeeded(name) && !strings.HasPrefix(name, "GO") {
			env = append(env, name+"=1")
		}
	}
	locale := "tr_TR.UTF-8"
	if os.Getenv("LANG") == locale {
		locale = "ja_JP.UTF-8"
	}
	if runtime.GOOS == "windows" { // where os.UserHomeDir and its kin fail without them
		env = append(env, "USERNAME=somebody-else", "USERPROFILE="+os.TempDir(), "APPDATA="+os.TempDir(), "LOCALAPPDATA="+os.TempDir())
	}
	return append(env, "TZ="+zone, otherProcs(), "LANG="+locale, "LC_ALL="+locale, "USER=somebody-else", "HOME="+os.TempDir())
}

// ask has another process play the match. A crash is a verdict, not an error.
func (t *trial[S, I]) ask(peer job.Peer, follow job.Follow) (*job.Verdict, error) {
	follow.Check, follow.Brief = peer.Name, t.Only != nil
	result, err := peer.Run(context.Background(), job.Request{Timeout: t.timeout, Follow: &follow}, job.Watch{
		Progress: t.marker.Relay,
		Stall:    (newAllowance + 1) * t.timeout * time.Duration(max(1, peer.Slowdown)),
	})
	if crash, crashed := errors.AsType[*job.Crash](err); crashed {
		return &job.Verdict{Stopped: new(crash.Finding())}, nil
	}
	return result.Verdict, err
}

const otherMatchTicks = 600

// playAnotherMatch leaves in the process whatever a player's last match would. A cache in a package variable
// shows in no other way, since every run of one match fills it alike.
func (s stage[S, I]) playAnotherMatch(setup lockstep.Setup, ticks int64) {
	s.save, setup.Seed = nil, ^setup.Seed
	// A panic in that match is not about the one that is being checked.
	_ = Catch(s.marker, func() { s.rehearse(report.Process, setup, min(ticks, otherMatchTicks)) })
}
