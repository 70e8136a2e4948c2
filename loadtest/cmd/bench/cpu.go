package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// cpuMeter adds up the processor time that each of the bank's parts, and the
// load generator, spend on transfers.
type cpuMeter struct {
	names     []string
	pids      []int
	spent     []time.Duration
	transfers int
}

func newCPUMeter(bank *sandbox.Bank) *cpuMeter {
	m := &cpuMeter{names: []string{"load generator"}, pids: []int{os.Getpid()}}
	for _, part := range bank.Parts() {
		if _, pid := part.Status(); pid != 0 {
			m.names, m.pids = append(m.names, part.Name), append(m.pids, pid)
		}
	}
	m.spent = make([]time.Duration, len(m.pids))
	return m
}

// start begins a measurement, which the function that it returns ends.
func (m *cpuMeter) start() (stop func(transfers int)) {
	before := make([]map[int32]float64, len(m.pids))
	for i, pid := range m.pids {
		before[i] = secondsByProcess(pid)
	}
	return func(transfers int) {
		m.transfers += transfers
		for i, pid := range m.pids {
			for each, seconds := range secondsByProcess(pid) {
				m.spent[i] += time.Duration((seconds - before[i][each]) * float64(time.Second))
			}
		}
	}
}

// secondsByProcess includes a part's children, which are PostgreSQL's backends.
func secondsByProcess(pid int) map[int32]float64 {
	family := []*process.Process{{Pid: int32(pid)}} //nolint:gosec // a pid fits
	if pid != os.Getpid() {
		children, _ := family[0].Children()
		family = append(family, children...)
	}
	seconds := map[int32]float64{}
	for _, p := range family {
		if times, err := p.Times(); err == nil {
			seconds[p.Pid] = times.User + times.System
		}
	}
	return seconds
}

// ofTheBank returns the time for each transfer, less the load generator's.
func (m *cpuMeter) ofTheBank() (spent time.Duration) {
	for _, part := range m.spent[1:] {
		spent += part
	}
	return spent / time.Duration(m.transfers)
}

func (m *cpuMeter) String() string {
	shares := make([]string, len(m.names))
	for i, name := range m.names {
		shares[i] = fmt.Sprintf("%s %d µs", name, m.spent[i].Microseconds()/int64(m.transfers))
	}
	return strings.Join(shares, ", ")
}
