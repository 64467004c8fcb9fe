package main

import (
	"os"
	"testing"
)

func TestGeneratedKernelsAreUpToDate(t *testing.T) {
	files, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s is out of date (%v); run go generate ./physics/...", name, err)
		}
	}
}
