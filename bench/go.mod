module github.com/lockstep/lockstep/bench

go 1.26.0

require (
	github.com/mitchellh/hashstructure/v2 v2.0.2
	github.com/lockstep/lockstep v0.0.0
	github.com/zeebo/xxh3 v1.1.0
)

require (
	github.com/coder/websocket v1.8.15 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	github.com/quic-go/quic-go v0.66.0 // indirect
	golang.org/x/crypto v0.59.0 // indirect
	golang.org/x/net v0.63.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/lockstep/lockstep => ../
