package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Program is a game, with all that it imports and the front end that imports it.
type Program struct {
	Packages     []*summary.Package // by path
	Instances    []*Instance
	Writes       []Write
	Resets       []Write
	Branches     []*Step
	Marks        map[summary.Symbol][]*Step
	Mentions     map[*Node]Mention       // the values that are read from package variables
	Assigned     map[summary.Symbol]bool // the fields that any code sets
	States       []*Node                 // each points to a state
	Given        []*Node                 // the setups and ticks
	Untyped      []*Node                 // the pointers that the simulation makes of unsafe.Pointers
	Restores     bool                    // the game has a Restored hook
	LibraryCalls []LibraryCall
	Asked        []*Node // what functions of the front end are given by callers that are not read
	// Anywhere stands for what a function in the state may change, where that function is not known.
	Anywhere *Node
	// Aside lists the modules, such as interpreters, that were too tangled to follow. They count as libraries that are not read.
	Aside []string
	// Sealed may be set afterwards, for a build in which the variables that closures capture are compared.
	Sealed bool

	graph
	game       []*summary.Package // those whose hooks count
	code       map[summary.Symbol]*summary.Code
	home       map[summary.Symbol]*summary.Package
	methods    map[summary.Symbol]map[summary.Symbol]summary.Symbol
	plainTypes []summary.Symbol
	exempt     map[summary.Symbol]bool

	instances     map[instanceKey]*Instance
	uses          map[instanceKey]int
	objects       map[objectKey]*Node
	variables     map[summary.Symbol]*Node
	states        map[string]*Node // by type
	stateTypes    []summary.Type   // of States
	unmade, asked Origin
	unknownCalls  map[*Step]*Node
	isOwn         map[*summary.Package]bool
	isSimulated   map[summary.Symbol]bool
	isUsed        map[summary.Symbol]bool
	isImported    map[*summary.Package]bool
	isMade        map[*Node]bool // the states that a New returns
	costs         map[summary.Symbol]int
	size, ran     int
	offered       []*Node // the closures and interface values that the front end has made
	only          summary.Symbol
	hooks         []*Step
	stores        []*Step // by the simulation, through pointers
	shown         []shownHook
}

// LibraryCall is a call through an interface that leads to a method which is not read.
type LibraryCall struct {
	*Step
	Method string
}

// Mention is a step that names a package variable.
type Mention struct {
	*Step
	Variable summary.Symbol
}

// Analyze follows the hooks and marked functions of some packages, and then the other code of their module.
// If a variable is given, the hooks and marked functions that are not its own are left out.
func Analyze(game []*summary.Package, only summary.Symbol, packages map[string]*summary.Package) *Program {
	for aside := []string(nil); ; {
		p := newProgram(game, packages)
		p.Aside, p.limit = aside, maxPointersInLibraries
		p.analyze(only, packages)
		if !p.GaveUp() {
			return p
		}
		module := p.mostTangledLibrary(func(in *Instance) *Instance { return in })
		if module == "" {
			return p
		}
		aside = append(aside, module)
	}
}

// goesOn reports whether the work is within its limit. A library is held to the lower limit only for what it does among
// its own functions, as an interpreter does. Its copies for the game's calls, as of an ECS, grow only with the game.
func (p *Program) goesOn() bool {
	if p.GaveUp() && p.limit < maxPointers && p.mostTangledLibrary(func(in *Instance) *Instance { return in.original }) == "" {
		p.limit = maxPointers
	}
	return !p.GaveUp()
}

// mostTangledLibrary returns the module that has the most pointers, unless that is the game's own.
// An instance's pointers count for the module of the one that payer returns.
func (p *Program) mostTangledLibrary(payer func(*Instance) *Instance) (module string) {
	counts := map[string]int{}
	for _, in := range p.Instances {
		pkg := payer(in).Package
		owner := pkg.Module
		if p.isOwn[pkg] || owner == report.Module {
			owner = ""
		}
		for _, n := range in.values {
			if n != nil {
				counts[owner] += len(n.Targets)
			}
		}
	}
	for _, other := range slices.Sorted(maps.Keys(counts)) {
		if counts[other] > counts[module] {
			module = other
		}
	}
	return module
}

func (p *Program) isSetAside(pkg *summary.Package) bool {
	return pkg != nil && slices.Contains(p.Aside, pkg.Module)
}

func (p *Program) analyze(only summary.Symbol, packages map[string]*summary.Package) {
	for queue := slices.Clone(p.game); len(queue) > 0; queue = queue[1:] {
		if pkg := queue[0]; pkg != nil && !p.isImported[pkg] {
			p.isImported[pkg] = true
			for _, path := range pkg.Imports {
				queue = append(queue, packages[path])
			}
		}
	}
	p.only = only
	p.initialize(Startup)
	p.solve()
	p.startGames()
	p.startFrontEnd()
	p.fillEmpty()
	p.catchStrayStores()
}

// initialize starts the packages that the game imports, or else those that only a front end does.
func (p *Program) initialize(phase Phase) {
	for _, pkg := range p.Packages {
		for _, symbol := range pkg.Starts {
			if p.isImported[pkg] == (phase == Startup) {
				p.instance(callee{symbol: symbol}, phase, nil, false)
			}
		}
	}
}

func newProgram(game []*summary.Package, packages map[string]*summary.Package) *Program {
	p := &Program{
		Marks: map[summary.Symbol][]*Step{}, Mentions: map[*Node]Mention{}, Assigned: map[summary.Symbol]bool{},
		graph: graph{pointing: map[pair]struct{}{}, copying: map[pair]struct{}{}, fields: map[summary.Symbol]summary.Field{}}, game: game,
		unmade: Origin{Kind: FromMatch, Phase: Making}, asked: Origin{Kind: FromCaller, Phase: FrontEnd},
		code: map[summary.Symbol]*summary.Code{}, home: map[summary.Symbol]*summary.Package{},
		methods: map[summary.Symbol]map[summary.Symbol]summary.Symbol{}, exempt: map[summary.Symbol]bool{},
		instances: map[instanceKey]*Instance{}, objects: map[objectKey]*Node{}, variables: map[summary.Symbol]*Node{},
		states: map[string]*Node{}, unknownCalls: map[*Step]*Node{}, isUsed: map[summary.Symbol]bool{},
		isImported: map[*summary.Package]bool{}, isOwn: map[*summary.Package]bool{}, isSimulated: map[summary.Symbol]bool{},
		uses: map[instanceKey]int{}, isMade: map[*Node]bool{}, costs: map[summary.Symbol]int{},
	}
	p.isExempt, p.Anywhere = p.IsExempt, p.node(&Object{Phase: Stepping})
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		pkg := packages[path]
		p.Packages, p.isOwn[pkg] = append(p.Packages, pkg), isInModule(pkg, game)
		for symbol, code := range pkg.Code {
			p.code[symbol], p.home[symbol] = code, pkg
		}
		maps.Copy(p.methods, pkg.Methods)
		maps.Copy(p.fields, pkg.Fields)
		for _, name := range slices.Sorted(maps.Keys(pkg.Methods)) {
			if !pkg.Generic[name] {
				p.plainTypes = append(p.plainTypes, name)
			}
		}
		for symbol, field := range pkg.Fields {
			p.exempt[symbol] = p.exempt[symbol] || field.Exempt
		}
		for _, symbol := range pkg.Exempt {
			p.exempt[symbol] = true
		}
	}
	return p
}

// IsExempt reports whether a tag or a rule keeps a field out of checksums.
func (p *Program) IsExempt(field summary.Symbol) bool {
	short := field[strings.LastIndexByte(string(field), '/')+1:] // as a rule by name may spell it
	owner := func(s summary.Symbol) summary.Symbol { return s[:max(0, strings.LastIndexByte(string(s), '.'))] }
	return p.exempt[field] || p.exempt[short] || p.exempt[owner(field)] || p.exempt[owner(short)]
}

// Field returns what is known of a field.
func (p *Program) Field(symbol summary.Symbol) summary.Field { return p.fields[symbol] }

// HasHooks reports whether there is a Game, and not only marked functions.
func (p *Program) HasHooks() bool { return len(p.hooks) > 0 }

// Variable returns the node of a package variable.
func (p *Program) Variable(symbol summary.Symbol) *Node {
	if p.variables[symbol] == nil {
		p.variables[symbol] = p.node(&Object{Phase: Startup, Variable: symbol})
	}
	return p.variables[symbol]
}

// IsOwn reports whether a package is in the game's module.
func (p *Program) IsOwn(pkg *summary.Package) bool { return p.isOwn[pkg] }

func isInModule(pkg *summary.Package, game []*summary.Package) bool {
	return slices.ContainsFunc(game, func(own *summary.Package) bool {
		if own.Module == report.Module { // whose other packages are the library
			return own == pkg || strings.HasPrefix(pkg.Path, own.Path+"/")
		}
		return own == pkg || own.Module == pkg.Module && own.Module != ""
	})
}

func (p *Program) solve() {
	for p.goesOn() && (p.ran < len(p.Instances) || len(p.changed) > 0) {
		for ; p.ran < len(p.Instances); p.ran++ {
			in := p.Instances[p.ran]
			steps := make([]Step, len(in.Code.Ops))
			for i := range steps {
				steps[i] = Step{in, &in.Code.Ops[i], i}
				p.run(&steps[i])
			}
		}
		p.propagate()
	}
}

// IsCompared reports whether a checksum goes on to a node from the one before.
func (p *Program) IsCompared(n *Node) bool {
	return !p.IsExempt(n.Name) && (n.Object.Captures == nil || p.Sealed)
}

// CodeOf returns the code of a closure, and nil for any other node.
func (p *Program) CodeOf(n *Node) *summary.Code { return p.code[n.Object.code] }

// StateNames returns the names of the types that the States point to. One that has none gives an empty text.
func (p *Program) StateNames() (names []string) {
	for _, t := range p.stateTypes {
		if t.Name != summary.Pointer {
			continue
		}
		if name := string(t.Args[0].Name); strings.Contains(name, ".") {
			names = append(names, name)
		} else {
			names = append(names, "")
		}
	}
	return names
}
