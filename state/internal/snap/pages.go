package snap

import (
	"bytes"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// pagedCopy is a copy of a paged array. It can differ from the array only in pages that were written since its mark.
type pagedCopy struct {
	log         *pagelog.Log
	live, bytes []byte
	pageSize    int
	since       pagelog.Mark
}

func newPagedCopy(log *pagelog.Log) *pagedCopy {
	cell := int(log.Cells.Type().Elem().Size())
	live := mem.Bytes(log.Cells.UnsafePointer(), log.Cells.Len()*cell)
	return &pagedCopy{log: log, live: live, bytes: bytes.Clone(live), pageSize: cell << log.Shift, since: log.Now()}
}

func (c *pagedCopy) page(n int) (start, end int) {
	start = n * c.pageSize
	return start, start + min(c.pageSize, len(c.live)-start)
}

// update has take copy each page that may differ.
func (c *pagedCopy) update(take func(offset int, live []byte)) {
	for page := range c.log.Since(c.since) {
		start, end := c.page(page)
		take(start, c.live[start:end])
	}
	c.since = c.log.Now()
}

func (c *pagedCopy) restore() {
	for page := range c.log.Since(c.since) {
		if start, end := c.page(page); !bytes.Equal(c.live[start:end], c.bytes[start:end]) {
			copy(c.live[start:end], c.bytes[start:end])
			c.log.Write(page)
		}
	}
	c.since = c.log.Now()
}

// altered notes that a stretch of the copy itself has been changed.
func (c *pagedCopy) altered(offset, size int) {
	for page := offset / c.pageSize; page <= (offset+size-1)/c.pageSize; page++ {
		c.log.Write(page)
	}
}
