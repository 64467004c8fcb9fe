package flush

// Modes are bits of FPCR, where one covers both results and operands.
var Modes = map[string]uint64{"flush-to-zero": 1 << 24}
