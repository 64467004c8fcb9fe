package main

import (
	"os"

	"github.com/lockstep/lockstep/internal/vet/testdata/local"
	"github.com/lockstep/lockstep/internal/vet/testdata/local/options"
)

func main() {
	local.LoadLevels()
	local.SetSpeed(int64(os.Getpid()))
	local.Blood = false
	options.Current.Difficulty, options.Current.Sounds = int64(len(os.Args)), true
}
