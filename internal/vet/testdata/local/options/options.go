package options

type Options struct {
	Difficulty, Lives, Handicap int64
	Sounds                      bool
}

var Current = &Options{Lives: 3}

var Saved Options

var Pace int64 = 1
