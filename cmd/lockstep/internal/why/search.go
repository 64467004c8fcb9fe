package why

import "slices"

// smallest returns a part of all for which holds is true, and from which nothing can be taken.
// It must hold for all, and not for none. sure is the same test at a higher cost, if holds can miss.
func smallest[T any](all []T, holds, sure func([]T) bool) []T {
	// Most causes are one site, which plain halving finds with half the experiments.
	guess, tested := all, true
	for len(guess) > 1 {
		first, second := halves(guess)
		if tested = holds(first); tested {
			guess = first
		} else {
			guess = second
		}
	}
	if tested || sure(guess) {
		return guess
	}
	set := narrow(nil, all, sure)
	for i := 0; i < len(set) && len(set) > 1; i++ {
		if rest := slices.Delete(slices.Clone(set), i, i+1); sure(rest) {
			set, i = rest, i-1
		}
	}
	return set
}

// narrow finds what of a set is needed, beside some that are given.
func narrow[T any](given, set []T, holds func([]T) bool) []T {
	if len(set) <= 1 {
		return set
	}
	first, second := halves(set)
	switch {
	case holds(slices.Concat(given, first)):
		return narrow(given, first, holds)
	case holds(slices.Concat(given, second)):
		return narrow(given, second, holds)
	}
	first = narrow(slices.Concat(given, second), first, holds)
	return slices.Concat(first, narrow(slices.Concat(given, first), second, holds))
}

func halves[T any](set []T) (first, second []T) { return set[:len(set)/2], set[len(set)/2:] }

// groups puts together the items that have the same key, in the order of each group's first.
func groups[T any, K comparable](items []T, key func(T) K) (list [][]T) {
	index := map[K]int{}
	for _, item := range items {
		i, known := index[key(item)]
		if !known {
			i, index[key(item)], list = len(list), len(list), append(list, nil)
		}
		list[i] = append(list[i], item)
	}
	return list
}

func without[T comparable](all, some []T) []T {
	dropped := map[T]bool{}
	for _, item := range some {
		dropped[item] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return dropped[item] })
}

// distinct keeps the first of each item.
func distinct[T comparable](items []T) (kept []T) {
	for _, group := range groups(items, func(item T) T { return item }) {
		kept = append(kept, group[0])
	}
	return kept
}
