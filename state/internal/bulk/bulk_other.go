//go:build !amd64 || purego

package bulk

// New returns no Kernel here, so nothing calls these.
const available = false

func scan(_, _ []byte) bool { panic("unreachable") }

func pack(_, _ []byte, _ []lanePair) { panic("unreachable") }
