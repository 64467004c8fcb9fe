package party

import "time"

// standbyRetry is how often a standby connection is made again if it has failed.
const standbyRetry = 20 * time.Second

// A preparer is a dialer whose connections take so long to make that it can make the next one ahead of time.
type preparer interface{ Prepare() (cancel func()) }

// standby is a connection to the member who is next in line, so that a change of host need not wait for one.
type standby struct {
	address string
	cancel  func()
	retryAt time.Duration
}

func (s *standby) drop() {
	if s.cancel != nil {
		s.cancel()
	}
	*s = standby{}
}

func (n *Node) keepStandby() {
	s, address := &n.dialling.standby, ""
	if n.link == nil || !n.migrates() {
		return
	}
	for _, m := range n.Roster.Members {
		if m.Address != "" && m.ID != n.Roster.Host {
			if m.ID != n.ID && n.server == nil {
				address = m.Address
			}
			break
		}
	}
	if address != s.address {
		s.drop()
	}
	if n.now < s.retryAt {
		return
	}
	s.address, s.retryAt = address, n.now+standbyRetry
	if dialer, ok := n.dialerOf(address).(preparer); ok {
		s.cancel = dialer.Prepare()
	}
}
