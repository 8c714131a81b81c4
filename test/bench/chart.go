package main

import (
	"fmt"
	"html"
	"io"
	"os"
	"slices"
	"strings"
)

// A panel draws one figure of one table, on a scale of its own.
type panel struct {
	title, benchCase string
	table            int
	figure           string
	// contenders lists those drawn beside nodegate.
	contenders []string
}

var panels = []panel{
	{"Admission, 16 clients: requests/s (more is better)", headlineAdmission, 1, figureRate, []string{"Gatekeeper", "no-op"}},
	{"Admission, 16 clients: p99 in ms", headlineAdmission, 1, figureP99, []string{"Gatekeeper", "no-op"}},
	{"Added to a create at the API server: p50 in ms", headlineAPIServer, 0, figureAdded, []string{"Gatekeeper", policyGate}},
	{"Checking 5,000 manifests: ms", headlineCheck, 0, figureWall, []string{"gator"}},
	{"500 classes, shared selectors: seconds to Ready", headlineShared, 0, figureReady, []string{"Karpenter"}},
	{"500 classes, distinct selectors: seconds to Ready", headlineDistinct, 0, figureReady, []string{"Karpenter"}},
	{"500 classes, shared selectors: AWS calls", headlineShared, 0, figureCalls, []string{"Karpenter"}},
	{"500 classes, distinct selectors: AWS calls", headlineDistinct, 0, figureCalls, []string{"Karpenter"}},
}

// The chart's measures, in pixels. Panels stand in two columns.
const (
	margin      = 16
	panelWidth  = 420
	panelHeight = 104
	labelWidth  = 170
	longestBar  = 180
	barPitch    = 22
)

func (b *bench) writeChart(path string) error {
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" font-family="sans-serif" font-size="12" fill="#1f2328">
<title>nodegate beside its peers: medians from make bench</title>
<rect width="100%%" height="100%%" fill="#fff"/>
`, 2*(margin+panelWidth), margin+(len(panels)+1)/2*panelHeight)
	for i, p := range panels {
		fmt.Fprintf(&svg, "<g transform=\"translate(%d %d)\">\n", margin+i%2*panelWidth, margin+i/2*panelHeight)
		p.draw(&svg, b.tables[p.benchCase][p.table])
		svg.WriteString("</g>\n")
	}
	return os.WriteFile(path, []byte(svg.String()+"</svg>\n"), 0o644)
}

func (p panel) draw(svg io.Writer, results []result) {
	fmt.Fprintf(svg, "<text y=\"12\" font-weight=\"bold\">%s</text>\n", html.EscapeString(p.title))
	drawn := []result{results[0]}
	for _, r := range results {
		if slices.Contains(p.contenders, r.name) {
			drawn = append(drawn, r)
		}
	}
	var most float64
	for _, r := range drawn {
		if !r.absent() {
			most = max(most, median(r.values(p.figure)))
		}
	}
	for row, r := range drawn {
		width, label, colour := 0.0, "absent", "#8c959f"
		if !r.absent() {
			value := median(r.values(p.figure))
			if label = format(value); value > 0 {
				width = max(1, longestBar*value/most)
			}
		}
		if row == 0 {
			colour = "#0969da"
		}
		y := barPitch * (row + 1)
		fmt.Fprintf(svg, `<text y="%[1]d">%[2]s</text><rect x="%[3]d" y="%[4]d" width="%.1[5]f" height="16" fill="%[6]s"/><text x="%.1[7]f" y="%[1]d">%[8]s</text>`+"\n",
			y+12, html.EscapeString(r.name), labelWidth, y, width, colour, labelWidth+width+6, label)
	}
}
