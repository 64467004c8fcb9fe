package command

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// reloadInterval is how soon a renewed certificate is in use. It saves a restart, which would need a drain.
const reloadInterval = time.Minute

// certificate is a pair of files that may be replaced while the relay runs.
type certificate struct {
	file, key string
	log       *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	read    time.Time
}

func reloadingTLS(file, key string, log *slog.Logger) (*tls.Config, error) {
	c := &certificate{file: file, key: key, log: log}
	if err := c.load(time.Now()); err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key must name a PEM certificate and its key: %w", err)
	}
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.at(time.Now()), nil }}, nil
}

func (c *certificate) load(now time.Time) error {
	pair, err := tls.LoadX509KeyPair(c.file, c.key)
	if c.read = now; err == nil {
		c.current = &pair
	}
	return err
}

func (c *certificate) at(now time.Time) *tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Sub(c.read) >= reloadInterval {
		if err := c.load(now); err != nil {
			c.log.Warn("the old certificate stays in use", "error", err)
		}
	}
	return c.current
}
