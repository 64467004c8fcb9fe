package main

import (
	"fmt"
	"os"
	"strings"
)

// clockTicks is the unit of the times in /proc.
const clockTicks = 100

// addMachine adds the CPU seconds of this process and of the whole machine, since a latency that was measured
// beside other work says more of the scheduler than of the relay. They stay 0 on a system with no /proc.
func (s sample) addMachine() {
	var user, nice, system, idle, wait, irq, softIRQ, stolen float64
	text, _ := os.ReadFile("/proc/stat")
	_, _ = fmt.Sscanf(string(text), "cpu %f %f %f %f %f %f %f %f", &user, &nice, &system, &idle, &wait, &irq, &softIRQ, &stolen)
	s["machine"] = (user + nice + system + irq + softIRQ + stolen) / clockTicks

	text, _ = os.ReadFile("/proc/self/stat")
	_, afterName, _ := strings.Cut(string(text), ") ")
	if fields := strings.Fields(afterName); len(fields) > 12 {
		_, _ = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
		s["generator"] = (user + system) / clockTicks
	}
}

// addPackets adds how many UDP packets the machine has received, which on loopback counts both directions.
func (s sample) addPackets() {
	text, _ := os.ReadFile("/proc/net/snmp")
	if at := strings.LastIndex(string(text), "\nUdp: "); at >= 0 { // the line before it has the columns' names
		var packets float64
		_, _ = fmt.Sscanf(string(text[at+1:]), "Udp: %f", &packets)
		s["udp"] = packets
	}
}
