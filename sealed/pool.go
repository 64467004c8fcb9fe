package sealed

import (
	"sync"

	"github.com/lockstep/lockstep/internal/seal"
)

// What a pool holds depends on the collector, and on ticks that were rolled back. So to a hook it is always empty, as Go allows.

// PoolGet stands for sync.Pool.Get.
func PoolGet(p *sync.Pool) any {
	switch match, _ := seal.Running(); {
	case match == nil:
		return p.Get()
	case p.New == nil:
		return nil
	}
	return p.New()
}

// PoolPut stands for sync.Pool.Put.
func PoolPut(p *sync.Pool, value any) {
	if match, _ := seal.Running(); match == nil {
		p.Put(value)
	}
}
