// Command census prints how a state that holds each of the library's types is stored. The test adds a file that calls
// report for each. It loads the saves in the directory that its second argument names, after writing them if the first is "write".
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"

	"github.com/lockstep/lockstep/state"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// A schema for each type would take minutes to compile, so one holds them all in an interface.
type world struct{ held any }

func report(t reflect.Type, keepsLayout bool) {
	store(reflect.PointerTo(t), keepsLayout)
	// No exported field or function gives a game a Sink by value.
	if keepsLayout && t.String() != "probe.Sink" {
		store(t, true)
	}
}

func store(t reflect.Type, keepsLayout bool) {
	schema, saved := must(state.NewSchema[world]()), &world{reflect.New(t).Interface()}
	file := filepath.Join(os.Args[2], t.String())
	if os.Args[1] == "write" {
		must(0, os.WriteFile(file, must(schema.Marshal(saved)), 0o600))
	}
	fmt.Printf("%s: checksum %016x", t, schema.Checksum(saved))
	var loaded world
	err := schema.Unmarshal(must(os.ReadFile(file)), &loaded)
	fmt.Printf(", loaded %016x with the error %v", schema.Checksum(&loaded), err)
	if keepsLayout {
		// The handshake's layout hash is taken over a capture's types.
		fmt.Printf(", capture %.8x, save %.8x", sha256.Sum256(schema.Capture(saved).Bytes()), sha256.Sum256(must(schema.Marshal(saved))))
	}
	fmt.Println()
}

func main() {}
