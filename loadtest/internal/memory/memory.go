// Package memory tells a benchmark how much memory a process has needed.
package memory

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
)

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// Peak returns the most that a running process has ever had resident, in bytes.
func Peak(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	peak := peakLine.FindSubmatch(status)
	if peak == nil {
		return 0, errors.Join(err, errors.New("the system does not give a process's peak memory"))
	}
	kibibytes, err := strconv.Atoi(string(peak[1]))
	return kibibytes << 10, err
}
