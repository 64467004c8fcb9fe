package walk

// cache holds what one checksum has worked out for the next. It forgets what a checksum does not use.
type cache[K comparable, V any] struct {
	items map[K]*cached[V]
}

type cached[V any] struct {
	value V
	used  bool
}

// use returns the value for a key, which is zero the first time.
func (c *cache[K, V]) use(key K) *V {
	item := c.items[key]
	if item == nil {
		if c.items == nil {
			c.items = map[K]*cached[V]{}
		}
		item = new(cached[V])
		c.items[key] = item
	}
	item.used = true
	return &item.value
}

func (c *cache[K, V]) sweep() {
	if len(c.items) == 0 {
		return
	}
	for key, item := range c.items {
		if !item.used {
			delete(c.items, key)
		}
		item.used = false
	}
}
