package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"os"
)

//go:embed chart.svg.tmpl
var chartSVG string

var chart = template.Must(template.New("chart").Parse(chartSVG))

// writeChart draws a bar for each verdict, scaled so that all the targets line up.
func writeChart(path string, verdicts []verdict) error {
	const top, row, target = 54, 26, 130 // pixels
	type bar struct {
		Name, Figure string
		Y, Width     int
		Met          bool
	}
	bars := make([]bar, len(verdicts))
	for i, v := range verdicts {
		bars[i] = bar{v.name, fmt.Sprintf("%.4g %s (%g)", v.figure, v.unit, v.target), top + i*row, int(target * min(v.margin(), 2)), v.met}
	}
	var drawn bytes.Buffer
	if err := chart.Execute(&drawn, map[string]any{"Bars": bars, "Target": target, "Height": top + len(bars)*row}); err != nil {
		return err
	}
	return os.WriteFile(path, drawn.Bytes(), 0o600)
}
