//go:build !amd64 || purego

package solver

func (k kernel) run(batches []batch, f *frame, twoPoints bool) { k.runPortable(batches, f, twoPoints) }
