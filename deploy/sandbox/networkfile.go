package sandbox

import (
	"os"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/wonjang/wonjang/deploy/internal/simulator"
)

// NetworkFile is the write service's --network-file.
type NetworkFile struct {
	DefaultRoute string                         `yaml:"default_route,omitempty"`
	Routes       map[string]*NetworkRoute       `yaml:"routes,omitempty"`
	Institutions map[string]*NetworkInstitution `yaml:"institutions,omitempty"`
	Pool         int                            `yaml:"pool,omitempty"`
	Queue        int                            `yaml:"queue,omitempty"`
	Breaker      NetworkBreaker                 `yaml:"breaker,omitempty"`
	Inquiries    NetworkInquiries               `yaml:"inquiries,omitempty"`
}

// NetworkRoute is one gateway.
type NetworkRoute struct {
	URL             string            `yaml:"url,omitempty"`
	InstitutionURLs map[string]string `yaml:"institution_urls,omitempty"`
	SecretFile      string            `yaml:"secret_file,omitempty"` // relative to the network file
	GatewayTimeout  time.Duration     `yaml:"gateway_timeout,omitempty"`
	CallTimeout     time.Duration     `yaml:"call_timeout,omitempty"`
	FinalityWindow  time.Duration     `yaml:"finality_window,omitempty"`
	NotFound        string            `yaml:"not_found,omitempty"` // fail, alternate or wait
	Fee             NetworkFee        `yaml:"fee,omitempty"`
	Statements      NetworkStatements `yaml:"statements,omitempty"`
}

// NetworkFee is what a route charges for a payment.
type NetworkFee struct {
	Fixed       int64 `yaml:"fixed,omitempty"`
	BasisPoints int64 `yaml:"basis_points,omitempty"`
}

// NetworkStatements says how a route's statements come, and are read.
type NetworkStatements struct {
	UploadOnly bool          `yaml:"upload_only,omitempty"`
	Encoding   string        `yaml:"encoding,omitempty"`
	Grace      time.Duration `yaml:"grace,omitempty"`
	DueAfter   time.Duration `yaml:"due_after,omitempty"`
}

// NetworkInstitution is where one bank differs from the defaults.
type NetworkInstitution struct {
	Name        string               `yaml:"name,omitempty"`
	Route       string               `yaml:"route,omitempty"`
	Alternate   string               `yaml:"alternate,omitempty"`
	Pool        int                  `yaml:"pool,omitempty"`
	Queue       int                  `yaml:"queue,omitempty"`
	Maintenance []NetworkMaintenance `yaml:"maintenance,omitempty"`
}

// NetworkMaintenance is a daily window, between times such as "23:50".
type NetworkMaintenance struct {
	From string `yaml:"from,omitempty"`
	To   string `yaml:"to,omitempty"`
}

// NetworkBreaker sets each institution's circuit breaker.
type NetworkBreaker struct {
	Failures int           `yaml:"failures,omitempty"`
	CoolDown time.Duration `yaml:"cool_down,omitempty"`
}

// NetworkInquiries says how often to ask after a payment, and for how long.
type NetworkInquiries struct {
	FirstPause   time.Duration `yaml:"first_pause,omitempty"`
	LongestPause time.Duration `yaml:"longest_pause,omitempty"`
	Tries        int           `yaml:"tries,omitempty"`
	AlertAfter   time.Duration `yaml:"alert_after,omitempty"`
}

func (b *Bank) networkFilePath() string { return b.path("network", "network.yaml") }

func secretFile(route string) string { return route + ".secret" }

func (b *Bank) writeNetworkFile() error {
	file := NetworkFile{
		DefaultRoute: simulator.Primary,
		Routes:       map[string]*NetworkRoute{},
		Institutions: map[string]*NetworkInstitution{"004": {Alternate: simulator.Alternate}},
		Pool:         128,
		Queue:        1024,
		Breaker:      NetworkBreaker{Failures: 50, CoolDown: 2 * time.Second},
		Inquiries:    NetworkInquiries{FirstPause: 250 * time.Millisecond, LongestPause: 2 * time.Second, Tries: 300, AlertAfter: time.Minute},
	}
	for name, route := range b.simulator.Routes {
		file.Routes[name] = &NetworkRoute{
			URL: "http://" + route.Address, InstitutionURLs: map[string]string{}, SecretFile: secretFile(name),
			GatewayTimeout: 2 * time.Second, CallTimeout: 3 * time.Second, FinalityWindow: 10 * time.Second, Fee: NetworkFee{Fixed: 500},
		}
	}
	primary := file.Routes[simulator.Primary]
	primary.NotFound = "fail"
	for code, address := range b.simulator.Members {
		primary.InstitutionURLs[code] = "http://" + address
	}
	if b.EditNetwork != nil {
		b.EditNetwork(&file)
	}
	text, err := yaml.Marshal(file)
	if err != nil {
		return err
	}
	return os.WriteFile(b.networkFilePath(), text, 0o600)
}
