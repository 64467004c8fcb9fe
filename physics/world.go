package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// World holds bodies, their shapes and their joints. The zero World is empty, has no gravity, and is ready to use.
// A copy shares storage with its original, so go on using only one of them.
type World struct {
	stored   stored // but for these two, which a form adds
	contacts contactTable
	surfaces []surface // for each shape, as far as any has had one

	// These can be worked out from what is stored, and no result depends on their layout.
	// They are snapshotted all the same, which is much faster than rebuilding them after each rollback.
	freeBodies, freeShapes, freeJoints freeSlots
	links                              []bodyLinks // for each body
	joints                             jointGraph
	broad                              broadPhase
	bullets                            bitset
	active                             bitset   // the bodies that are awake, and those that the next step may wake
	newcomers                          []uint32 // those of them that have not been through a step since they were added to it

	scratch scratch `lockstep:"-"`
}

// Config applies to a whole world.
type Config struct {
	Gravity     Vec2
	Substeps    int32   // more make stacks and chains stiffer; 0 means 4
	BounceSpeed float32 // slower impacts do not bounce; 0 means 1 m/s
	HitSpeed    float32 // slower impacts make no Hit event; 0 means 1 m/s
	NoSleep     bool    // keeps resting bodies awake
}

const maxSubsteps = 64

func (config Config) check(c *checker) {
	c.vector("Gravity", config.Gravity, maxFactor)
	c.between("Substeps", float32(config.Substeps), 0, maxSubsteps)
	c.between("BounceSpeed", config.BounceSpeed, 0, maxFactor)
	c.between("HitSpeed", config.HitSpeed, 0, maxFactor)
}

func (config Config) bounceSpeed() float32 { return cmp.Or(config.BounceSpeed, 1) }

// Config returns what was last given to Configure.
func (w *World) Config() Config { return w.stored.Settings }

// Configure replaces the whole Config. A change wakes every body.
func (w *World) Configure(config Config) error {
	var c checker
	if config.check(&c); c.err != nil || config == w.stored.Settings {
		return c.err
	}
	w.stored.Settings = config
	for i := range w.stored.Bodies {
		w.wakeIfDynamic(uint32(i))
	}
	return nil
}

// none is a slot that does not exist.
const none = ^uint32(0)

// freeSlots lists vacant slots from highest to lowest. The lowest is used first, which a load can reproduce.
type freeSlots []uint32

func (f *freeSlots) release(slot uint32) {
	at, _ := slices.BinarySearchFunc(*f, slot, func(a, b uint32) int { return cmp.Compare(b, a) })
	*f = slices.Insert(*f, at, slot)
}

// occupy puts a record in a vacant slot, or in a new one.
func occupy[T any](records *[]T, free *freeSlots, record T) uint32 {
	if n := len(*free); n > 0 {
		slot := (*free)[n-1]
		(*records)[slot], *free = record, (*free)[:n-1]
		return slot
	}
	*records = append(*records, record)
	return uint32(len(*records) - 1)
}

// stored is the logical content of a world. Any change to it, or to a type in it, needs a new version in formName.
type stored struct {
	Revision uint32 // set only in a form
	Settings Config
	Substep  float32 // the length of the last one

	// A generation counts all the bodies, shapes or joints made so far, rather than the tenants of one slot. So it
	// also tells which of two is older, and that order, unlike the order of slots, is one that no third can change.
	BodiesMade, ShapesMade, JointsMade uint32

	Bodies   []bodyRecord
	Shapes   []shapeRecord
	Joints   []solver.Joint
	Contacts []solver.Contact // by the age of shape A, then of shape B
	Events   []Event
	Pending  []Event // caused by edits, for the next step to report
}
