// Command load runs one k6 profile against a bank on this machine, and then has
// the bank verify its ledger.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/shared/service"
)

type load struct {
	Profile  string        `env:"PROFILE" default:"average_day" enum:"average_day,peak_reads,peak_transfers,both_peaks,home_screen,hot_merchant,payroll,retry_storm,degraded_network" help:"One of ${enum}."`
	Scale    float64       `env:"SCALE" default:"0.1" help:"The share of a national bank's load, up to 2."`
	Duration time.Duration `env:"DURATION" default:"30s" help:"How long it arrives, 1s to 1h."`

	Customers int    `default:"1000" help:"Customers in the bank that this starts when it is given no URLs."`
	Kafka     string `default:"kfake" enum:"kfake,apache" env:"KAFKA" help:"That bank's broker."`
	target

	Script     string `default:"loadtest/k6/profiles.js" type:"existingfile" help:"The profiles."`
	ToolsDir   string `default:".tools" type:"path" help:"Where k6 and missing servers are installed."`
	ScratchDir string `default:".build" type:"path" help:"Where the report goes, and meanwhile the bank's data."`
}

// target is a bank that is running.
type target struct {
	WriteURL      string `and:"target" placeholder:"URL" help:"The customer API of a bank that is running, on loopback."`
	ReadURL       string `and:"target" placeholder:"URL" help:"Its read service."`
	OpsURL        string `and:"target" placeholder:"URL" help:"Its operator API."`
	OperatorToken string `and:"target" help:"The token of someone with the operator role; prefer the variable."`
	Fixtures      string `and:"target" type:"existingfile" placeholder:"FILE" help:"Its customers, as POST /sandbox/customers gives them."`
}

func main() { service.Main("load", "Runs a k6 profile, and verifies the ledger.", &load{}) }

func (l *load) Validate() error {
	if !(l.Scale > 0 && l.Scale <= 2) || l.Duration < time.Second || l.Duration > time.Hour || l.Customers < 2 || l.Customers > 100_000 {
		return errors.New("needs a scale above 0 and up to 2, a duration from 1s to 1h, and 2 to 100,000 customers")
	}
	for _, address := range []*string{&l.WriteURL, &l.ReadURL, &l.OpsURL} {
		if *address = strings.TrimRight(*address, "/"); *address != "" && !onLoopback(*address) {
			return fmt.Errorf("%s is not an http or https URL on loopback, such as http://127.0.0.1:8080", *address)
		}
	}
	return nil
}

func onLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return false
	}
	host, _ := netip.ParseAddr(parsed.Hostname())
	return parsed.Hostname() == "localhost" || host.IsLoopback()
}

func (l *load) Run(ctx context.Context) error {
	k6, err := sandbox.K6(ctx, l.ToolsDir, os.Stdout)
	if err != nil {
		return err
	}
	if l.target == (target{}) {
		stop, err := l.startBank(ctx)
		if err != nil {
			return err
		}
		defer stop()
	}
	report := filepath.Join(l.ScratchDir, "load-"+l.Profile+".html")
	_ = os.Remove(report) // or an old one could pass for this run's
	loadErr := l.runK6(ctx, k6, report)
	if _, err := os.Stat(report); err == nil {
		fmt.Println("The report is", report)
	}
	// A run that missed its thresholds has all the more to say about the ledger.
	return cmp.Or(ctx.Err(), errors.Join(loadErr, l.verify(ctx)))
}

func (l *load) runK6(ctx context.Context, k6, report string) error {
	run := exec.CommandContext(ctx, k6, "run", "--no-usage-report", "--quiet", "--address=", l.Script)
	run.Stdout, run.Stderr = os.Stdout, os.Stderr
	run.Env = []string{ // none of the caller's, which could name a proxy or another output
		"HOME=" + l.ScratchDir, "PROFILE=" + l.Profile, fmt.Sprint("SCALE=", l.Scale), "DURATION=" + l.Duration.String(),
		"WRITE_URL=" + l.WriteURL, "READ_URL=" + l.ReadURL, "FIXTURES=" + l.Fixtures,
		"GOGC=400", // or its own collections show in the latencies
		"K6_WEB_DASHBOARD=true", "K6_WEB_DASHBOARD_PORT=-1", "K6_WEB_DASHBOARD_EXPORT=" + report,
		"K6_WEB_DASHBOARD_PERIOD=" + max(l.Duration/100, time.Second).Round(time.Second).String(),
	}
	if err := run.Run(); err != nil {
		return fmt.Errorf("k6: %w", err)
	}
	return nil
}
