package protocol

// Canvass asks a member who has lost its host to vote for the sender.
type Canvass struct{ Term int64 }

func (*Canvass) kind() kind { return kindCanvass }

func (c *Canvass) layout(f *fields) { f.large(&c.Term) }

// Vote answers a Canvass. It is a promise to follow no host of an earlier term.
type Vote struct {
	Term    int64
	Granted bool // if not, Term is one that the voter has already promised
	Roster  Roster

	// The rest is the voter's copy of a match.
	Match   int   // 0 if it has none
	LogTerm int64 // of the last host that it had frames from
	Held    Held
	Start   Start
}

func (*Vote) kind() kind { return kindVote }

func (v *Vote) layout(f *fields) {
	f.large(&v.Term)
	f.flag(&v.Granted)
	v.Roster.layout(f)
	f.serial(&v.Match)
	f.large(&v.LogTerm)
	v.Held.layout(f)
	v.Start.layout(f)
}

// Fetch asks a voter for the frames and checksums after those that the candidate holds.
type Fetch struct{ Held }

func (*Fetch) kind() kind { return kindFetch }

// Tail answers a Fetch with as much as fits in a message. It is empty if the voter's log is not the candidate's.
type Tail struct {
	Sums   Sums
	Frames []byte
}

// TailSize is about the most bytes of frames, and of checksums, in a Tail.
const TailSize = 16 << 10

func (*Tail) kind() kind { return kindTail }

func (t *Tail) layout(f *fields) {
	sums := string(t.Sums)
	f.text(&sums, TailSize)
	t.Sums = Sums(sums)
	f.tail(&t.Frames)
	f.require(len(t.Sums)%sumSize == 0, "a list of checksums is cut short")
}

// Referral answers a newcomer who has called a member that is not the host.
type Referral struct{ Address string }

func (*Referral) kind() kind { return kindReferral }

func (r *Referral) layout(f *fields) { f.text(&r.Address, MaxAddress) }
