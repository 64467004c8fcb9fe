module cases

go 1.26.0

require (
	github.com/ByteArena/box2d v1.0.2
	github.com/mlange-42/ark v0.8.0
	github.com/lockstep/lockstep v0.0.0
	github.com/zeebo/xxh3 v1.1.0
)

require (
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	github.com/pmezard/go-difflib v1.0.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/lockstep/lockstep => ../..
