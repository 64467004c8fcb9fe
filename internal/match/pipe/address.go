package pipe

import (
	"cmp"
	"fmt"
	"strings"
)

// ListenAddress completes an address to listen on. One that names no host is on loopback.
func ListenAddress(address string) (string, error) {
	address = cmp.Or(address, ":0")
	if !strings.Contains(address, ":") {
		return "", fmt.Errorf("%q has no port; write it as 127.0.0.1:7777, or as 0.0.0.0:7777 to be reached from other machines", address)
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	return address, nil
}
