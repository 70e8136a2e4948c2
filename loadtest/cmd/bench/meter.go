package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// meter adds up what each of the bank's parts, and the load generator, spend on requests.
type meter struct {
	parts    []*metered
	requests int
	elapsed  time.Duration
}

type metered struct {
	name   string
	pid    int
	spent  time.Duration
	memory float64 // the most that was resident at the end of a measurement, in MB
}

func newMeter(bank *sandbox.Bank) *meter {
	m := &meter{parts: []*metered{{name: "load generator", pid: os.Getpid()}}}
	for _, part := range bank.Parts() {
		if _, pid := part.Status(); pid != 0 {
			m.parts = append(m.parts, &metered{name: part.Name, pid: pid})
		}
	}
	return m
}

// start begins a measurement, which the function that it returns ends.
func (m *meter) start() (stop func(requests int)) {
	started, before := time.Now(), make([]map[int32]float64, len(m.parts))
	for i, part := range m.parts {
		before[i] = secondsByProcess(part.pid)
	}
	return func(requests int) {
		m.requests, m.elapsed = m.requests+requests, m.elapsed+time.Since(started)
		for i, part := range m.parts {
			for each, seconds := range secondsByProcess(part.pid) {
				part.spent += time.Duration((seconds - before[i][each]) * float64(time.Second))
				part.memory = max(part.memory, residentMB(int(each)))
			}
		}
	}
}

// secondsByProcess includes a part's children, which are PostgreSQL's backends.
func secondsByProcess(pid int) map[int32]float64 {
	family := []*process.Process{processOf(pid)}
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

func processOf(pid int) *process.Process { return &process.Process{Pid: int32(pid)} } //nolint:gosec // a pid fits

// residentMB is zero for a process that has ended.
func residentMB(pid int) float64 {
	memory, err := processOf(pid).MemoryInfo()
	if err != nil {
		return 0
	}
	return float64(memory.RSS) / 1e6
}

// ofTheBank returns the time for each request, less the load generator's.
func (m *meter) ofTheBank() (spent time.Duration) {
	for _, part := range m.parts[1:] {
		spent += part.spent
	}
	return spent / time.Duration(m.requests)
}

// report prints a table. PostgreSQL's memory is that of its largest process, which
// includes the shared buffers that it has touched.
func (m *meter) report(what string) {
	var names, each, cores, memory strings.Builder
	for _, part := range m.parts {
		width := len(part.name) + 2
		fmt.Fprintf(&names, "%*s", width, part.name)
		fmt.Fprintf(&each, "%*d", width, part.spent.Microseconds()/int64(max(m.requests, 1)))
		fmt.Fprintf(&cores, "%*.2f", width, part.spent.Seconds()/m.elapsed.Seconds())
		fmt.Fprintf(&memory, "%*.0f", width, part.memory)
	}
	fmt.Printf("\n%-16s%s\n%-16s%s\n%-16s%s\n%-16s%s\n", what, &names, "  CPU each, µs", &each, "  cores", &cores, "  memory, MB", &memory)
}
