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
		addresses[address] = uintptr(len(addresses)+1) * 16
	}
	return addresses[address]
}

var printedAddress = regexp.MustCompile(`0x[0-9a-f]{5,}`)

func numberAddresses(text []byte) []byte {
	return printedAddress.ReplaceAllFunc(text, func(address []byte) []byte { return fmt.Appendf(nil, "%#x", addressNumber(string(address))) })
}

// pinnedPrint stands for a function of package fmt.
func pinnedPrint(function string, args []reflect.Value, call func([]reflect.Value) []reflect.Value) []reflect.Value {
	switch function[0] {
	case 'S':
		return results(string(numberAddresses([]byte(call(args)[0].String()))))
	case 'A':
		return results(numberAddresses(call(args)[0].Bytes()))
	}
	var text bytes.Buffer
	call(append(results(&text), args[1:]...))
	return results(args[0].Interface().(io.Writer).Write(numberAddresses(text.Bytes())))
}
