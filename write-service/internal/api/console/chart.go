package console

import "time"

// A chart is drawn in a box 100 high, with 10 across for each bar.
const chartHeight, barPitch = 100.0, 10

type point struct {
	at    time.Time
	value int64
}

type chart struct {
	Title, Latest string
	Top, Bottom   string // the ends of the scale, which always takes in zero
	Width         int
	Zero          float64
	Bars          []bar
	Ticks         []string
}

type bar struct {
	X         int
	Y, Height float64
	Label     string
}

func drawChart(title string, points []point, write func(int64) string) chart {
	var top, bottom int64
	for _, p := range points {
		top, bottom = max(top, p.value), min(bottom, p.value)
	}
	c := chart{Title: title, Top: write(top), Bottom: write(bottom), Width: barPitch * len(points)}
	if top == bottom {
		c.Top = ""
	}
	y := func(value int64) float64 {
		return chartHeight - chartHeight*(float64(value)-float64(bottom))/max(1, float64(top)-float64(bottom))
	}
	c.Zero = y(0)
	for i, p := range points {
		hour := atTheBank(p.at, "15:04")
		c.Latest = write(p.value)
		c.Bars = append(c.Bars, bar{barPitch*i + 1, y(max(p.value, 0)), y(min(p.value, 0)) - y(max(p.value, 0)), hour + "  " + c.Latest})
		if i%6 == 0 {
			c.Ticks = append(c.Ticks, hour)
		}
	}
	return c
}
