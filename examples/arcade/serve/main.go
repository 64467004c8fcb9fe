// Serve builds the arcade for WebAssembly, and serves it on loopback with a relay. Two tabs can then play each other.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	address := flag.String("http", "127.0.0.1:8080", "the `address` of the page")
	seconds := flag.Int("seconds", 180, "how long a match of Motes lasts")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Println("Building. The first time takes a few minutes.")
	s, err := open(ctx, *address, *seconds)
	if err != nil {
		log.Fatal(err) //nolint:gocritic // there is nothing left to stop
	}
	defer s.close()
	fmt.Printf("Play at %s\nTo join from the desktop: go -C examples/arcade run . --relay %s\n", s.url, s.Relay)
	<-ctx.Done()
}
