package lib

import "time"

var systems []func() int64

func Register(system func() int64) { systems = append(systems, system) }

func Unused() { Register(func() int64 { return time.Now().Unix() }) }

func Run() (sum int64) {
	for _, system := range systems {
		sum += system()
	}
	return sum
}

func Apply(f func() int64) int64 { return f() }

func Ask[T interface{ Answer() int64 }](of T) int64 { return of.Answer() }

func Stamp() int64 { return time.Now().Unix() } // want clock
