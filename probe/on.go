//go:build lockstep_probe

package probe

// Enabled reports whether this build has the tag lockstep_probe.
const Enabled = true
