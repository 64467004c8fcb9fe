// Package cpu tells whether the vector kernels can run.
package cpu
