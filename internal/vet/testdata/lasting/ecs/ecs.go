// Package ecs keeps components behind untyped pointers, and finds them by keys in package variables.
package ecs

import (
	"iter"
	"reflect"
	"unsafe"
)

type Key interface {
	Index() int
	Make() unsafe.Pointer
}

type Entity struct{ components map[int]unsafe.Pointer }

type World struct{ entities []*Entity }

func (w *World) Create(keys ...Key) *Entity {
	e := &Entity{map[int]unsafe.Pointer{}}
	for _, key := range keys {
		e.components[key.Index()] = key.Make()
	}
	w.entities = append(w.entities, e)
	return e
}

type Kind[T any] struct{ index int }

var kinds int

func NewKind[T any]() *Kind[T] { kinds++; return &Kind[T]{kinds} }

func (k *Kind[T]) Index() int           { return k.index }
func (k *Kind[T]) Make() unsafe.Pointer { return reflect.New(reflect.TypeFor[T]()).UnsafePointer() }
func (k *Kind[T]) Get(e *Entity) *T     { return (*T)(e.components[k.Index()]) }
func (k *Kind[T]) Set(e *Entity, v T)   { *k.Get(e) = v }

func (k *Kind[T]) All(w *World) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for _, e := range w.entities {
			if e.components[k.index] != nil && !yield(e) {
				return
			}
		}
	}
}
