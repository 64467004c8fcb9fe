package party

import (
	"slices"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// A newcomer may call any member, since the host that it knows of may have gone.

// maxReferrals is more than the hosts that can change while one newcomer is on its way.
const maxReferrals = 4

var errNotHost = protocol.Endf(protocol.Refused, "this machine is not the lobby's host; ask for the host's invite")

// holdNewcomer keeps a caller until it is clear who the host is.
func (n *Node) holdNewcomer(c *caller) {
	if len(n.newcomers) == protocol.MaxMembers {
		n.newcomers[0].refuse(errNotHost)
		n.newcomers = slices.Delete(n.newcomers, 0, 1)
	}
	n.newcomers = append(n.newcomers, c)
}

func (n *Node) referNewcomers() {
	if n.link == nil || !n.link.rostered || n.now != n.heard {
		return
	}
	for _, c := range n.newcomers {
		if host := n.Roster.Find(n.Roster.Host); host != nil && host.Address != "" {
			c.send(&protocol.Referral{Address: host.Address})
		}
		c.refuse(errNotHost)
	}
	n.newcomers = nil
}

// follow dials the host that a member has named. If it cannot, the refusal that comes next ends this machine's part.
func (n *Node) follow(c *call, r *protocol.Referral) {
	d := &n.dialling
	if n.Roster != nil || d.referrals == maxReferrals {
		return
	}
	if dialer := n.dialerOf(r.Address); dialer != nil {
		n.config.Dialer, n.heard, d.referrals = dialer, n.now, d.referrals+1
		c.hangUp(n.now - redialPause)
	}
}
