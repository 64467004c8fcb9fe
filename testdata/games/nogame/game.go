// Package nogame has nothing to check.
package nogame
