package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAssemblyIsUpToDate(t *testing.T) {
	want, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join("..", output))
	if err != nil || string(got) != want {
		t.Fatalf("%s is out of date (%v); run go generate ./physics/...", output, err)
	}
}
