package audio

type Context struct{}

func NewContext(int) *Context { return &Context{} }
