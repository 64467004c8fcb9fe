// Command relay starts a lockstep-relay on loopback, plays two-player matches through it, and reports what they cost.
//
//	go build -o bench/relay.exe ./cmd/lockstep-relay
//	go -C bench run ./relay -relay ./relay.exe -matches 100 -transport quic
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

var (
	program = flag.String("relay", "lockstep-relay", "the relay's `program`; arguments after the flags are passed to it")
	matches = flag.Int("matches", 100, "how many matches, up to 2000")
	kind    = flag.String("transport", "quic", "quic, websocket, or mixed for one player on each")
	every   = flag.Int("send-every", 1, "the policy's SendEvery: how many ticks go in one packet, up to 4")
	length  = flag.Duration("for", 20*time.Second, "how long to measure, up to 10m")
)

const warmUp = 3 * time.Second

func main() {
	log.SetFlags(0)
	if flag.Parse(); *matches < 1 || *matches > 2000 || *length < time.Second || *length > 10*time.Minute {
		log.Fatal("-matches must be from 1 to 2000, and -for from 1s to 10m")
	}
	if *every < 1 || *every > protocol.MaxSendEvery {
		log.Fatal("-send-every must be from 1 to 4")
	}
	// So that the generator leaves the relay a core of its own on a machine with two, and its pauses out of the figures.
	runtime.GOMAXPROCS(max(1, runtime.NumCPU()-1))
	debug.SetGCPercent(800)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func dialers(s *server) ([2]transport.Dialer, error) {
	udp, udpErr := quic.NewDialer(s.QUIC, nil)
	tcp, tcpErr := websocket.NewDialer(s.WebSocket)
	pair, ok := map[string][2]transport.Dialer{"quic": {udp, udp}, "websocket": {tcp, tcp}, "mixed": {udp, tcp}}[*kind]
	if !ok {
		return pair, errors.New("-transport must be quic, websocket or mixed")
	}
	return pair, errors.Join(udpErr, tcpErr)
}

func run() error {
	s, err := startServer(*program, flag.Args())
	if err != nil {
		return err
	}
	defer s.stop()
	pair, err := dialers(s)
	if err != nil {
		return err
	}
	idle, err := s.sample()
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancelCause(context.Background())
	var playing sync.WaitGroup
	defer playing.Wait()
	defer stop(nil)
	all := make([]*match, *matches)
	from := time.Now().Add(time.Duration(len(all))*10*time.Millisecond + warmUp)
	for i := range all {
		all[i] = &match{dialers: pair, from: from, until: from.Add(*length)}
		playing.Go(func() {
			if err := all[i].play(ctx); err != nil {
				stop(err)
			}
		})
		time.Sleep(10 * time.Millisecond)
	}
	var samples [2]sample
	for i, at := range []time.Time{from, from.Add(*length)} {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Until(at)):
		}
		if samples[i], err = s.sample(); err != nil {
			return err
		}
	}
	stop(nil)
	playing.Wait()
	return report(all, idle, samples[0], samples[1])
}

func report(all []*match, idle, first, last sample) error {
	var trips, waits []time.Duration
	for _, m := range all {
		trips, waits = append(trips, m.trips...), append(waits, m.waits...)
	}
	if len(trips) == 0 {
		return errors.New("no tick was confirmed")
	}
	grown := func(name string, since sample) float64 { return last[name] - since[name] }
	players, cpu := float64(2*len(all)), grown("process_cpu_seconds_total", first)
	load, _ := os.ReadFile("/proc/loadavg") // not every system has it

	fmt.Printf("%d matches over %s for %v; load average %.14s\n", len(all), *kind, *length, strings.TrimSpace(string(load)))
	fmt.Printf("ticks       %.1f a second\n", float64(len(trips))/players/length.Seconds())
	fmt.Printf("round trip  %s\n", percentiles(trips))
	fmt.Printf("from input  %s\n", percentiles(waits))
	fmt.Printf("CPU         %.0f%% of a core, %.1f µs a player a tick\n", 100*cpu/length.Seconds(), 1e6*cpu/float64(len(trips)))
	fmt.Printf("beside it   generator %.0f%% of a core, other programs %.0f%%\n", 100*grown("generator", first)/length.Seconds(),
		100*max(0, grown("machine", first)-grown("generator", first)-cpu)/length.Seconds())
	fmt.Printf("UDP         %.2f packets a player a tick, both ways, on the whole machine\n", grown("udp", first)/float64(len(trips)))
	fmt.Printf("host        %.1f µs an update\n", 1e6*grown("lockstep_relay_update_seconds_sum", first)/grown("lockstep_relay_update_seconds_count", first))
	fmt.Printf("memory      %.0f KB a player, over %.0f MB when idle\n", grown("process_resident_memory_bytes", idle)/players/1e3, idle["process_resident_memory_bytes"]/1e6)
	fmt.Printf("garbage     %.0f bytes a player a tick, %.0f collections\n", grown("go_memstats_alloc_bytes_total", first)/float64(len(trips)), grown("go_gc_duration_seconds_count", first))
	return nil
}

func percentiles(times []time.Duration) string {
	slices.Sort(times)
	at := func(share float64) time.Duration {
		return times[int(share*float64(len(times)-1))].Round(time.Microsecond)
	}
	return fmt.Sprintf("p50 %v  p90 %v  p99 %v  p99.9 %v", at(0.5), at(0.9), at(0.99), at(0.999))
}
