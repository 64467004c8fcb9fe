package options

type Options struct {
	Difficulty, Lives int64
	Sounds            bool
}

var Current = &Options{Lives: 3}
