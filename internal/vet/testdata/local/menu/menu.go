package main

import (
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/testdata/local/widgets"

	"github.com/lockstep/lockstep/internal/vet/testdata/local"
	"github.com/lockstep/lockstep/internal/vet/testdata/local/options"
)

type window struct{}

func (window) Write(p []byte) (int, error) {
	local.Width = len(p)
	return len(p), nil
}

func main() {
	if len(os.Args) > 9 {
		return
	}
	flag.Int64Var(&options.Current.Handicap, "handicap", 0, "")
	saved, _ := os.ReadFile("settings.json")
	_ = json.Unmarshal(saved, &options.Saved)
	slices.Sort(local.Order)
	log.SetOutput(io.MultiWriter(window{}))
	widgets.Faster()
	local.LoadLevels()
	local.SetSpeed(int64(os.Getpid()))
	local.Blood = false
	options.Current.Difficulty, options.Current.Sounds = int64(len(os.Args)), true
}
