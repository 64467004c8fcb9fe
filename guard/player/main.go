// Command player is a game that is built twice, against the release and the tree or for two systems,
// so that the two builds can exchange files and play each other. It may use only the release's API.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"time"
)

const usage = `usage: player [flags] COMMAND
  write replay|save|solution FILE
  read replay|save|solution|desync FILE
  host websocket|quic
  join INVITE
  create RELAY
  enter RELAY CODE
  queue RELAY`

var (
	rollback   = flag.Bool("rollback", false, "predict inputs")
	endless    = flag.Bool("endless", false, "play a match that does not finish")
	pass       = flag.String("pass", "", "for the relay")
	desyncPath = flag.String("desync", "", "save the desync file at this `path`")
)

func main() {
	log.SetFlags(0)
	flag.BoolVar(&faulty, "faulty", false, "go out of sync once")
	flag.Parse()
	time.AfterFunc(2*time.Minute, func() { log.Fatal("gave up after two minutes") })
	if err := run(flag.Arg(0), flag.Arg(1), flag.Arg(2)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(command, a, b string) error {
	switch {
	case command == "write" && writers[a] != nil:
		data, err := writers[a]()
		if err != nil {
			return err
		}
		return os.WriteFile(b, data, 0o600)
	case command == "read" && readers[a] != nil:
		data, err := os.ReadFile(b)
		if err != nil {
			return err
		}
		return readers[a](data)
	case command == "host":
		return host(a)
	case command == "join":
		return join(a)
	case command == "create":
		return create(a)
	case command == "enter":
		return enter(a, b)
	case command == "queue":
		return queue(a)
	}
	return errors.New(usage)
}
