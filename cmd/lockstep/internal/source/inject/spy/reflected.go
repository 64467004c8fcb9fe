package spy

import (
	"iter"
	"reflect"
	"slices"
)

// SortedKeys answers for reflect.Value.MapKeys.
func SortedKeys(c Invocation) []reflect.Value {
	keys := c.proceed()[0].Interface().([]reflect.Value)
	sortValues(keys)
	return results(keys)
}

// SortedIterator answers for reflect.Value.MapRange.
func SortedIterator(c Invocation) []reflect.Value {
	return results(orderIteration(c.proceed()[0].Interface().(*reflect.MapIter)))
}

// SortedSeq answers for reflect.Value.Seq.
func SortedSeq(c Invocation) []reflect.Value {
	return results(slices.Values(slices.SortedFunc(c.proceed()[0].Interface().(iter.Seq[reflect.Value]), newOrder())))
}

// SortedSeq2 answers for reflect.Value.Seq2.
func SortedSeq2(c Invocation) []reflect.Value {
	return results(inOrder(c.proceed()[0].Interface().(iter.Seq2[reflect.Value, reflect.Value]), sortReflected))
}

// SortedRange answers for sync.Map.Range.
func SortedRange(c Invocation) []reflect.Value {
	inOrder[any](c.original.Interface().(func(func(key, value any) bool)), sortEntries)(c.args[0].Interface().(func(key, value any) bool))
	return nil
}
