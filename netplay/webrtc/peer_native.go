//go:build !js

package webrtc

import (
	"context"
	"errors"
	"io"
	"regexp"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/transport/v5/stdnet"
	pion "github.com/pion/webrtc/v4"

	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// pion counts what is on the way as buffered, so this allows for a round trip's worth.
	maxBufferedDatagrams = 32 << 10

	// directHeadStart is how long a direct path is tried for before one through TURN will do.
	directHeadStart = time.Second
	// checkInterval is how often pion tries each pair of candidates.
	checkInterval = 200 * time.Millisecond
	// allocationGrace is how long closing waits for a TURN server that is still being asked.
	allocationGrace = 500 * time.Millisecond
)

type nativePeer struct {
	conn     *pion.PeerConnection
	channels [2]*pion.DataChannel
}

func settings(options signalling.Options) pion.SettingEngine {
	var s pion.SettingEngine
	s.LoggerFactory = &logging.DefaultLoggerFactory{Writer: io.Discard}
	// A browser that hides its address behind an mDNS name is still found, by the checks that it sends here.
	s.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	s.SetNetworkTypes([]pion.NetworkType{pion.NetworkTypeUDP4, pion.NetworkTypeUDP6})
	s.SetSrflxAcceptanceMinWait(0)
	s.SetPrflxAcceptanceMinWait(0)
	s.SetRelayAcceptanceMinWait(directHeadStart)
	// The checks hold a router's port open until the other end starts its own.
	s.SetICEMaxBindingRequests(uint16(patience(options) / checkInterval))
	s.SetICETimeouts(5*time.Second, patience(options), 2*time.Second)

	// Each of these saves round trips. ICE has already proved the address that DTLS's cookie would.
	s.SetDTLSInsecureSkipHelloVerify(true)
	s.EnableSctpSnap(true)
	s.SetDTLSRetransmissionInterval(250 * time.Millisecond)

	// SCTP's congestion control covers datagrams too. Its defaults would hold inputs back after a loss or an outage.
	s.SetSCTPMinCwnd(16 << 10)
	s.SetSCTPRTOMax(time.Second)
	s.SetSCTPMaxMessageSize(maxFrame)
	return s
}

func newPeer(options signalling.Options, events peerEvents) (peer, error) {
	var config pion.Configuration
	for _, s := range options.Servers {
		config.ICEServers = append(config.ICEServers, pion.ICEServer{URLs: []string{s.URL}, Username: s.Username, Credential: s.Password})
	}
	network, err := stdnet.NewNet()
	if err != nil {
		return nil, err
	}
	engine := settings(options)
	engine.SetNet(turnNetwork{network})
	api := pion.NewAPI(pion.WithSettingEngine(engine), pion.WithMediaEngine(new(pion.MediaEngine)), pion.WithInterceptorRegistry(new(interceptor.Registry)))
	conn, err := api.NewPeerConnection(config)
	if err != nil {
		return nil, err
	}
	conn.OnICECandidate(func(c *pion.ICECandidate) {
		if c == nil {
			events.onCandidate("")
		} else {
			events.onCandidate(c.ToJSON().Candidate)
		}
	})
	conn.OnConnectionStateChange(func(state pion.PeerConnectionState) {
		if state == pion.PeerConnectionStateFailed {
			events.onEnd()
		}
	})
	p := &nativePeer{conn: conn}
	if err := errors.Join(p.addChannel(transport.Datagram, events), p.addChannel(transport.Reliable, events)); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *nativePeer) addChannel(channel transport.Channel, events peerEvents) error {
	options := &pion.DataChannelInit{Negotiated: new(true), ID: new(uint16(channel))}
	if channel == transport.Datagram {
		options.Ordered, options.MaxRetransmits = new(false), new(uint16(0))
	}
	c, err := p.conn.CreateDataChannel(channelLabels[channel], options)
	if err != nil {
		return err
	}
	c.OnOpen(events.onOpen)
	c.OnMessage(func(m pion.DataChannelMessage) { events.onMessage(channel, m.Data) })
	if channel == transport.Reliable { // only its own close comes after its last message
		c.OnClose(events.onEnd)
	}
	p.channels[channel] = c
	return nil
}

func (p *nativePeer) describe(_ context.Context, kind messageKind) (sdp string, err error) {
	var d pion.SessionDescription
	if kind == kindOffer {
		d, err = p.conn.CreateOffer(nil)
	} else {
		d, err = p.conn.CreateAnswer(nil)
	}
	if err != nil {
		return "", err
	}
	return d.SDP, p.conn.SetLocalDescription(d)
}

// rtcpCandidate is pion's copy of a candidate for a component that data channels do not have.
var rtcpCandidate = regexp.MustCompile(`a=candidate:\S+ 2 .*\n`)

func (p *nativePeer) description() string {
	return rtcpCandidate.ReplaceAllString(p.conn.LocalDescription().SDP, "")
}

func (p *nativePeer) setRemote(_ context.Context, kind messageKind, sdp string) error {
	return p.conn.SetRemoteDescription(pion.SessionDescription{Type: pion.NewSDPType(string(kind)), SDP: sdp})
}

func (p *nativePeer) addCandidate(_ context.Context, candidate string) {
	_ = p.conn.AddICECandidate(pion.ICECandidateInit{Candidate: candidate})
}

func (p *nativePeer) send(channel transport.Channel, data []byte) error {
	return p.channels[channel].Send(data)
}

func (p *nativePeer) buffered(channel transport.Channel) int {
	return int(p.channels[channel].BufferedAmount())
}

func (p *nativePeer) relayed(context.Context) bool {
	pair, _ := p.conn.SCTP().Transport().ICETransport().GetSelectedCandidatePair()
	return pair != nil && (pair.Local.Typ == pion.ICECandidateTypeRelay || pair.Remote.Typ == pion.ICECandidateTypeRelay)
}

// close lets gathering end first. pion releases only the allocations that it has heard of, and a server keeps any other for ten minutes.
func (p *nativePeer) close() {
	if p.conn.ICEGatheringState() == pion.ICEGatheringStateGathering {
		select {
		case <-pion.GatheringCompletePromise(p.conn):
		case <-time.After(allocationGrace):
		}
	}
	_ = p.conn.Close()
}
