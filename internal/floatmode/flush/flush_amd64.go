package flush

// Modes are bits of MXCSR.
var Modes = map[string]uint64{"flush-to-zero": 1 << 15, "denormals-are-zero": 1 << 6}
