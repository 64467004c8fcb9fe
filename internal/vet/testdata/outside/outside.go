package outside

import (
	"bytes"
	crypto "crypto/rand"
	"fmt"
	"hash/maphash"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

type profile struct{ step time.Duration }

type world struct {
	n       int64
	f       float64
	small   float32
	name    string
	key     [4]byte
	dice    *rand.Rand
	profile profile
	hp      []int64
	costs   []int64
	seen    sync.Map
	shake   float64 `lockstep:"-"`
}

var (
	counter, declared, calls int64
	table                    [8]float64
	lazy                     []int64
	once                     sync.Once
	dice                     = rand.New(rand.NewPCG(1, 2))
	seed                     = maphash.MakeSeed() // want global-rand
	registry                 = map[string]int64{}
	startHP, costs           = []int64{9}, []int64{3}
	frames, ids              atomic.Int64
	squares, terrain         []int64
	buffers                  sync.Pool
)

func init() {
	for i := range table {
		table[i] = math.Sin(float64(i)) // want math-func
	}
}

var Game = lockstep.Game[world, bool]{
	Step:  func(w *world, t *lockstep.Tick[bool]) { harmless(w); harmful(w) },
	Rules: []state.Rule{state.Global("declared", &declared), state.Unhashed[profile]()},
}

var (
	nextID, unusedID = counting(), tallying()
	double           = scaling(2)
	intro, gift      sync.Once
	nextWave         = func() func() int64 {
		var waves atomic.Int64
		return func() int64 { return waves.Add(1) } // want global-var
	}()
)

func counting() func() int64 {
	var id int64
	return func() int64 { id++; return id } // want global-var
}

func tallying() func() int64 {
	var total int64
	return func() int64 { total++; return total }
}

func scaling(by int64) func(int64) int64 { return func(n int64) int64 { n *= by; return n } }

func (w *world) reward() { w.n++ }

func bump(n *int64) int64 { *n++; return *n }
func now() int64          { return time.Now().Unix() } // want clock

func harmless(w *world) {
	start := time.Now()
	defer func() { w.profile.step += time.Since(start) }()
	if os.Getenv("DEBUG") != "" {
		log.Printf("%p %v", w, time.Now())
	}
	w.shake = math.Sin(rand.Float64())
	defer func(since time.Time) { w.profile.step = time.Since(since) }(time.Now())
	calls++
	frames.Add(1)
	atomic.AddInt64(&calls, 1)
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	buffers.Put(buffer)
	if squares == nil {
		for i := range int64(4) {
			squares = append(squares, i*i)
		}
	}
	w.n = squares[1]
	w.costs = costs
	w.n = w.costs[0]
	w.n = double(tallying()())
	once.Do(func() { log.Print(w.name) })
	declared++
	once.Do(func() { lazy = []int64{1} })
	w.n = declared + lazy[0] + int64(w.f) + int64(uint8(max(0, min(w.f, 255))))
	w.f = math.Pow(w.f, 2)
	w.f = table[w.n] / math.Sqrt(w.dice.Float64())
	w.small = float32(float64(w.n)) / float32(w.n%100)
	select {
	case w.n = <-make(chan int64):
	default:
	}
}

func harmful(w *world) {
	if now()%2 == 0 {
		w.n++
	}
	w.n = bump(&counter) // want global-var
	w.n = dice.Int64()   // want global-var
	registry[w.name]++   // want global-var
	w.n = registry["a"]
	w.n = ids.Add(1) // want global-var
	w.hp = startHP   // want global-var
	w.hp[0]--
	once.Do(func() { terrain = []int64{w.n} }) // want global-var
	w.n = terrain[0] + nextID() + nextWave()
	intro.Do(func() { w.n = 100 })               // want global-var
	gift.Do(w.reward)                            // want global-var
	func(n int64) { w.n = n }(time.Now().Unix()) // want clock
	for key := range w.seen.Range {              // want map-order
		w.name += key.(string)
	}
	w.n = rand.N[int64](5)                             // want global-rand
	_, _ = crypto.Read(w.key[:])                       // want global-rand
	w.n = int64(maphash.String(seed, w.name))          // want global-rand
	w.n = int64(runtime.NumCPU())                      // want environment
	if data, err := os.ReadFile("level"); err == nil { // want environment
		w.name = string(data)
	}
	w.name = fmt.Sprintf("%p", w)           // want address
	w.n = int64(uintptr(unsafe.Pointer(w))) // want address
	w.n = int64(uint32(w.f))                // want float-to-int
	w.small = float32(w.n)                  // want int-to-float
	w.f = w.dice.NormFloat64()              // want math-func
	w.n = int64(time.Unix(w.n, 0).Hour())   // want environment
	var group sync.WaitGroup
	group.Go(func() { w.n++ }) // want goroutine
	go w.dice.Int64()          // want goroutine
	select {                   // want select
	case <-make(chan bool):
	case <-time.After(1): // want clock
	}
	w.n = time.Now().Unix() //lockstep:allow clock only in the editor
	//lockstep:allow clock // a reason may be any text
	w.n = time.Now().Unix()
	/* want directive */ //lockstep:allow clocks misspelt
}
