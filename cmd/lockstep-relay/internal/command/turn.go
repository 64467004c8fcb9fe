package command

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/internal/relay/turn"
)

// turnFlags is what the flags of STUN and TURN hold until they are checked.
type turnFlags struct {
	advertise, ports string
	peers            []string
	rateKiB          int
}

func (f *turnFlags) add(flags *pflag.FlagSet, c *turn.Config) {
	flags.StringVar(&c.Address, "stun", "", "answer STUN at this UDP `address`, as in 0.0.0.0:3478, for direct matches (default: off)")
	flags.StringVar(&f.advertise, "advertise-stun", "", "the public `IP:port` of that")
	flags.BoolVar(&c.Carry, "turn", false, "also answer TURN there, which carries the traffic of players who have no direct path")
	flags.StringVar(&f.ports, "turn-ports", fmt.Sprintf("%d-%d", c.FirstPort, c.LastPort), "the `range` of UDP ports that TURN carries traffic on")
	flags.StringSliceVar(&f.peers, "turn-allow-peer", nil, "`networks` that TURN may reach though they are not public, as in 10.0.0.0/8")
	flags.IntVar(&c.Allocations, "max-turn-allocations", c.Allocations, "TURN allocations; a direct connection holds one for each end")
	flags.IntVar(&f.rateKiB, "max-turn-rate", c.Rate>>10, "`KiB` a second that one allocation carries each way")
}

func (f *turnFlags) check(c *turn.Config) (err error) {
	switch {
	case c.Address != "":
		if c.Address, err = pipe.ListenAddress(c.Address); err != nil {
			return fmt.Errorf("--stun: %w", err)
		}
	case c.Carry || f.advertise != "":
		return errors.New("--turn and --advertise-stun need a port to listen on; add --stun 0.0.0.0:3478")
	}
	if f.advertise != "" {
		if c.Advertise, err = netip.ParseAddrPort(f.advertise); err != nil {
			return fmt.Errorf("--advertise-stun is %.80q; write an IP address and a port, as in 192.0.2.7:3478", f.advertise)
		}
	}
	from, to, _ := strings.Cut(f.ports, "-")
	first, firstErr := strconv.ParseUint(from, 10, 16)
	last, lastErr := strconv.ParseUint(to, 10, 16)
	if firstErr != nil || lastErr != nil || first == 0 || last < first {
		return fmt.Errorf("--turn-ports is %.80q; write it as 49152-65535", f.ports)
	}
	c.FirstPort, c.LastPort, c.Rate = uint16(first), uint16(last), f.rateKiB<<10
	for _, text := range f.peers {
		network, err := netip.ParsePrefix(text)
		if err != nil || network.Addr().Is4In6() {
			return fmt.Errorf("--turn-allow-peer %q is not a network; write it as 10.0.0.0/8 or fd00::/8", text)
		}
		c.Peers = append(c.Peers, network)
	}
	return nil
}
