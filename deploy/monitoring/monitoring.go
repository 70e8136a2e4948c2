// Package monitoring holds the alert rules and the dashboard, so that tests can
// hold them to what the services report.
package monitoring

import _ "embed"

// Alerts is the Prometheus rules.
//
//go:embed alerts.yaml
var Alerts string

// Dashboard is the Grafana dashboard.
//
//go:embed dashboard.json
var Dashboard string
