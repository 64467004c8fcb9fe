package trial

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

// sentFrame is a lockstep.Frame with a layout that does not change between releases.
type sentFrame[I any] struct {
	Inputs               []I
	Joined, Left, Missed lockstep.Slots
}

func (ref *reference[S, I]) request() (job.Follow, error) {
	return ref.requestFrom(ref.first, ref.save)
}

// requestFrom asks for the match from a tick on. save is the state at that tick, or nil for tick 0.
func (ref *reference[S, I]) requestFrom(tick int64, save []byte) (job.Follow, error) {
	setup := ref.setup
	frames, err := encodeFrames(ref.schema, ref.frames[tick:])
	return job.Follow{
		Seed: setup.Seed, Players: setup.Players, Vacant: uint64(setup.Vacant), Level: setup.Level,
		Profiles: setup.Profiles, Joins: joinProfiles(ref.frames[tick:]),
		Frames: frames, Checksums: ref.checksums[tick:], Save: save, Length: ref.length, Illustrate: ref.illustrate,
	}, err
}

func encodeFrames[S, I any](game *state.Schema[S], frames []lockstep.Frame[I]) (data []byte, err error) {
	sent := make([]sentFrame[I], len(frames))
	for i, frame := range frames {
		sent[i] = sentFrame[I]{frame.Inputs, frame.Joined, frame.Left, frame.Missed}
	}
	schema, err := state.NewSchemaLike[[]sentFrame[I]](game)
	if err == nil {
		data, err = schema.Marshal(&sent)
	}
	if err != nil {
		return nil, fmt.Errorf("the inputs cannot be sent to another process: %w", err)
	}
	return data, nil
}

func joinProfiles[I any](frames []lockstep.Frame[I]) job.JoinProfiles {
	joins := job.JoinProfiles{}
	for i, frame := range frames {
		if frame.Profiles != nil {
			joins[i] = frame.Profiles
		}
	}
	return joins
}

func (t *trial[S, I]) comparePeers(ref *reference[S, I]) error {
	if len(t.Peers) == 0 {
		return nil
	}
	request, err := ref.request()
	if err != nil {
		return err
	}
	for _, peer := range t.Peers {
		verdict, err := t.ask(peer, request)
		if err != nil && peer.Optional {
			t.report.Skip(peer.Name, err.Error())
			continue
		} else if err != nil {
			return fmt.Errorf("cannot run the game %s: %w", peer.Where, err)
		}
		row := report.Target{Name: peer.Name, How: peer.How, Result: "same", Checksum: fmt.Sprintf("%016x", verdict.Checksum)}
		byFields, err := t.compareVersions(ref, peer, verdict)
		if err != nil {
			return fmt.Errorf("cannot compare the game %s: %w", peer.Where, err)
		}
		switch {
		case byFields != "":
			row.Result, row.Checksum = byFields, "" // it cannot be compared with this build's
		case verdict.Diverged:
			row.Result = fmt.Sprintf("differs at tick %d", verdict.Tick)
		case verdict.Stopped != nil:
			row.Result, row.Checksum = fmt.Sprintf("stopped at tick %d", verdict.Stopped.Tick), ""
		}
		if i := slices.IndexFunc(t.report.Targets, func(old report.Target) bool { return old.Name == peer.Name }); i < 0 {
			t.report.Targets, t.report.Passed = append(t.report.Targets, row), append(t.report.Passed, peer.Name)
		} else if row.Result != "same" {
			t.report.Targets[i] = row
		}
		if byFields != "" {
			continue
		}
		if err := t.judge(ref, peer, verdict); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial[S, I]) judge(ref *reference[S, I], peer job.Peer, verdict *job.Verdict) error {
	switch {
	case verdict.Diverged:
		capture, err := state.ParseCapture(verdict.Capture)
		if err != nil {
			return err
		}
		message := fmt.Sprintf("the same inputs give another state %s at tick %d", peer.Where, verdict.Tick)
		f := ref.finding(peer.Name, message, &divergence{tick: verdict.Tick, capture: capture, after: verdict.After}, verdict.Outcome)
		if f.Advice = peer.Why; t.Only != nil {
			f.Outcome = nil
		}
		t.report.Findings = append(t.report.Findings, f)
	case verdict.Stopped != nil:
		f := *verdict.Stopped
		f.Message = peer.Where + ", " + f.Message
		t.report.Findings = append(t.report.Findings, f)
	}
	return nil
}

// followRequest is the other process's side.
func (s stage[S, I]) followRequest(request job.Follow, timeout time.Duration) (*job.Verdict, error) {
	if request.ZoneOffset != nil {
		_ = time.Local.String() // or a later first use would load the real zone over this one
		*time.Local = *time.FixedZone("Local", *request.ZoneOffset)
	}
	s.save, s.illustrate, s.length = request.Save, request.Illustrate, request.Length
	var verdict job.Verdict
	var err error
	if crash := Supervise(s.marker, timeout, func() { err = s.follow(request, &verdict) }); crash != nil {
		verdict.Stopped = new(crash.Finding())
	}
	return &verdict, err
}

func (s stage[S, I]) follow(request job.Follow, verdict *job.Verdict) error {
	match := script[I]{checksums: request.Checksums}
	match.setup = lockstep.Setup{
		Seed: request.Seed, Players: request.Players, Vacant: lockstep.Slots(request.Vacant), Level: request.Level, Profiles: request.Profiles, Headless: true,
	}
	if request.Check == report.Process {
		s.playAnotherMatch(match.setup, int64(len(request.Checksums)))
	}
	var r *run[S, I]
	var err error
	if request.Check == report.SaveLoad {
		r, verdict.Refused, err = s.loadAll(request, match.setup)
		s.save = nil // only the whole match is sure to show every type of input
	} else {
		r, err = s.start(request.Check, match.setup)
	}
	if err != nil || verdict.Refused != nil {
		return err
	}
	if match.frames, err = s.receive(r, request.Frames, request.Joins, len(request.Checksums)-1); err != nil {
		verdict.Stopped = &report.Finding{Check: request.Check, Seed: request.Seed, Message: unreadInputs + err.Error()}
		return nil //nolint:nilerr // two builds that cannot share inputs are a finding
	}
	if len(match.checksums) != len(match.frames)+1 {
		return errors.New("the inputs and the checksums are of different lengths")
	}
	match.startAt(r.Tick())
	d, err := r.follow(&match, int64(len(match.frames)), nil)
	if d != nil {
		verdict.Diverged, verdict.Tick, verdict.Capture = true, d.tick, d.capture.Bytes()
		if s.illustrate {
			verdict.After = r.aftermathOf(&match)
		}
		if !request.Brief {
			verdict.Outcome = r.finish(&match)
		}
	}
	verdict.Checksum = r.Checksum()
	return err
}

func (s stage[S, I]) receive(r *run[S, I], data []byte, joins job.JoinProfiles, ticks int) ([]lockstep.Frame[I], error) {
	schema, err := state.NewSchemaLike[[]sentFrame[I]](r.Schema())
	if err != nil {
		return nil, err
	}
	var sent []sentFrame[I]
	if err = schema.Unmarshal(data, &sent); err != nil && s.game.Bot != nil {
		// Inputs may hold types in interfaces that no rule registers. A match of bots shows them to this process.
		s.rehearse(r.check, r.Setup(), r.Tick()+int64(ticks))
		err = schema.Unmarshal(data, &sent)
	}
	frames := make([]lockstep.Frame[I], len(sent))
	for i, frame := range sent {
		frames[i] = lockstep.Frame[I]{Inputs: frame.Inputs, Joined: frame.Joined, Left: frame.Left, Missed: frame.Missed, Profiles: joins[i]}
	}
	return frames, err
}

func (s stage[S, I]) rehearse(check report.Check, setup lockstep.Setup, ticks int64) {
	r, err := s.start(check, setup)
	for bots := dice(setup, "bots"); err == nil && r.Tick() < ticks; {
		err = r.step(nextFrame(r, bots))
	}
}
