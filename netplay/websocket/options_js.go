package websocket

import ws "github.com/coder/websocket"

func dialOptions() *ws.DialOptions { return &ws.DialOptions{Subprotocols: []string{subprotocol}} }
