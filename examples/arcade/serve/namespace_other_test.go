//go:build !linux

package main

import "testing"

// isolate has no network namespace to offer here.
func isolate(_ *testing.T, body func(isolated bool)) { body(false) }
