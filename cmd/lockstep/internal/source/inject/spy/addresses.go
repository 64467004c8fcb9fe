package spy

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"regexp"
)

var addresses map[any]uintptr

// Address stands for a pointer turned into a number.
func Address[T ~uintptr](site int, address T) T {
	if address != 0 && hit(site) {
		return T(addressNumber(uintptr(address)))
	}
	return address
}

func addressNumber(address any) uintptr {
	mu.Lock()
	defer mu.Unlock()
	if addresses == nil {
		addresses = map[any]uintptr{}
	}
	if addresses[address] == 0 {
		noteCounting("addresses")
		addresses[address] = uintptr(len(addresses)+1) * 16
	}
	return addresses[address]
}

var printedAddress = regexp.MustCompile(`0x[0-9a-f]{5,}`)

func numberAddresses(text []byte) []byte {
	return printedAddress.ReplaceAllFunc(text, func(address []byte) []byte { return fmt.Appendf(nil, "%#x", addressNumber(string(address))) })
}

// NumberedAddress gives the order in which an address first came up, in its place.
func NumberedAddress(c Invocation) []reflect.Value {
	return results(addressNumber(c.proceed()[0].Interface()))
}

// NumberedString answers for fmt.Sprint and its like.
func NumberedString(c Invocation) []reflect.Value {
	return results(string(numberAddresses([]byte(c.proceed()[0].String()))))
}

// NumberedBytes answers for fmt.Append and its like.
func NumberedBytes(c Invocation) []reflect.Value {
	return results(numberAddresses(c.proceed()[0].Bytes()))
}

// NumberedOutput answers for fmt.Fprint and its like.
func NumberedOutput(c Invocation) []reflect.Value {
	var text bytes.Buffer
	out := c.args[0].Interface().(io.Writer)
	c.args[0] = reflect.ValueOf(&text)
	c.proceed()
	return results(out.Write(numberAddresses(text.Bytes())))
}
