module github.com/lockstep/lockstep/bench

go 1.26

require github.com/lockstep/lockstep v0.0.0

replace github.com/lockstep/lockstep => ../
