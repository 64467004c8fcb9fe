// Package state checksums, saves, encodes and compares any Go value.
package state

// Rule is an exception to how a schema treats values.
type Rule struct{}
