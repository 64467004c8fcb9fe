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

func report[T any](keepsLayout bool) {
	name := reflect.TypeFor[T]().String()
	store[*T]("pointer to "+name, keepsLayout)
	// No exported field or function gives a game a Sink by value.
	if keepsLayout && name != "probe.Sink" {
		store[T](name, true)
	}
}

type world[T any] struct {
	held T
	gold int
}

func store[T any](name string, keepsLayout bool) {
	schema, saved, file := must(state.NewSchema[world[T]]()), &world[T]{gold: 7}, filepath.Join(os.Args[2], name)
	if os.Args[1] == "write" {
		must(0, os.WriteFile(file, must(schema.Marshal(saved)), 0o600))
	}
	var loaded world[T]
	err := schema.Unmarshal(must(os.ReadFile(file)), &loaded)
	fmt.Printf("%s: checksum %016x, loaded %016x with the error %v", name, schema.Checksum(saved), schema.Checksum(&loaded), err)
	if keepsLayout {
		// The handshake's layout hash is taken over a capture's types.
		fmt.Printf(", capture %.8x, save %.8x", sha256.Sum256(schema.Capture(saved).Bytes()), sha256.Sum256(must(schema.Marshal(saved))))
	}
	fmt.Println()
}

func main() {}
