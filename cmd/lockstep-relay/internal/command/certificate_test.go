package command

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/relay/relaytest"
)

func TestARenewedCertificateIsTakenUpAndABrokenOneIsNot(t *testing.T) {
	path, now := filepath.Join(t.TempDir(), "both.pem"), time.Unix(1e9, 0)
	renew := func() []byte {
		public, private, _ := ed25519.GenerateKey(rand.Reader)
		der := relaytest.Must(x509.CreateCertificate(rand.Reader, new(x509.Certificate), new(x509.Certificate), public, private))
		key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: relaytest.Must(x509.MarshalPKCS8PrivateKey(private))})
		return relaytest.Must(der, os.WriteFile(path, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), key...), 0o600))
	}
	c, first := &certificate{file: path, key: path, log: relaytest.Quiet}, renew()
	serves := func(after time.Duration, want []byte) bool {
		return bytes.Equal(c.at(now.Add(after)).Certificate[0], want)
	}
	relaytest.Must(0, c.load(now))
	if second := renew(); !serves(time.Second, first) || !serves(reloadInterval, second) {
		t.Error("the new certificate is not in use after the interval, or is before it")
	} else if relaytest.Must(0, os.Remove(path)); !serves(time.Hour, second) {
		t.Error("a missing file has replaced the certificate")
	}
}
