package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-isatty"
)

const barWidth = 20

// progress shows how far one step has come, on standard error: as a bar on a terminal, and otherwise as a line now and then.
type progress struct {
	step, unit         string
	first, done, total int // the total is zero if it is not known

	onTerminal     bool
	began, shownAt time.Time
}

// startProgress shows nothing yet, so a short step leaves no trace.
func startProgress(step, unit string, done, total int) *progress {
	now := time.Now()
	return &progress{step: step, unit: unit, first: done, done: done, total: total, onTerminal: isatty.IsTerminal(os.Stderr.Fd()), began: now, shownAt: now}
}

func (p *progress) set(done int) {
	every := 2 * time.Second
	if p.onTerminal {
		every = 100 * time.Millisecond
	}
	if p.done = done; time.Since(p.shownAt) >= every {
		p.show()
	}
}

// end shows the last state of a step that has been shown at all.
func (p *progress) end() {
	if p.shownAt.Equal(p.began) {
		return
	}
	if p.show(); p.onTerminal {
		fmt.Fprintln(os.Stderr)
	}
}

func (p *progress) show() {
	p.shownAt = time.Now()
	if p.total == 0 {
		p.write(fmt.Sprintf("%s: %d %s", p.step, p.done, p.unit))
		return
	}
	var left string
	if p.done > p.first && p.done < p.total {
		each := float64(time.Since(p.began)) / float64(p.done-p.first)
		left = fmt.Sprintf(", %s left", time.Duration(each*float64(p.total-p.done)).Round(time.Second))
	}
	percent := min(100, 100*p.done/p.total)
	if filled := barWidth * percent / 100; p.onTerminal {
		p.write(fmt.Sprintf("%s [%-*s] %d%% %d/%d%s", p.step, barWidth, strings.Repeat("#", filled), percent, p.done, p.total, left))
	} else {
		p.write(fmt.Sprintf("%s: %d%%, %d of %d %s%s", p.step, percent, p.done, p.total, p.unit, left))
	}
}

func (p *progress) write(line string) {
	if p.onTerminal {
		fmt.Fprint(os.Stderr, "\r", line, "\x1b[K") // which clears the rest of the line
	} else {
		fmt.Fprintln(os.Stderr, line)
	}
}

// following returns a reader whose bytes count as the progress.
func (p *progress) following(source io.Reader) io.Reader { return io.TeeReader(source, p) }

// Write implements io.Writer, for following.
func (p *progress) Write(read []byte) (int, error) {
	p.set(p.done + len(read))
	return len(read), nil
}
