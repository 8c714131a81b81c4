package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/nodegate/nodegate/test/controlplane"
)

const mebibyte = 1 << 20

// sample has memory in MiB. Its heap leaves out its events.
type sample struct {
	heap, events, resident, goroutines, series float64
}

func measure(metrics, pprof string) (sample, error) {
	heap, events, err := liveHeap(pprof)
	if err != nil {
		return sample{}, err
	}
	scrape, err := controlplane.Fetch(http.DefaultClient, "http://"+metrics+"/metrics")
	if err != nil {
		return sample{}, err
	}
	resident, errResident := controlplane.Metric(scrape, "process_resident_memory_bytes")
	goroutines, errGoroutines := controlplane.Metric(scrape, "go_goroutines")
	return sample{
		heap: heap / mebibyte, events: events / mebibyte, resident: resident / mebibyte,
		goroutines: goroutines, series: float64(strings.Count(scrape, "\nnodegate_")),
	}, errors.Join(errResident, errGoroutines)
}

// liveHeap counts client-go's cache of Events apart. It keeps each for up to
// twelve minutes, so it is bounded but still filling when a soak ends.
func liveHeap(pprof string) (rest, events float64, err error) {
	body, err := controlplane.Fetch(http.DefaultClient, "http://"+pprof+"/debug/pprof/heap?gc=1")
	if err != nil {
		return 0, 0, err
	}
	heap, err := profile.ParseData([]byte(body))
	if err != nil {
		return 0, 0, err
	}
	inUse, err := heap.SampleIndexByName("inuse_space")
	if err != nil {
		return 0, 0, err
	}
	total := func() (bytes float64) {
		for _, s := range heap.Sample {
			bytes += float64(s.Value[inUse])
		}
		return bytes
	}
	all := total()
	heap.FilterSamplesByName(nil, regexp.MustCompile(`^k8s\.io/client-go/tools/events\.`), nil, nil)
	return total(), all - total(), nil
}

var measures = []struct {
	name      string
	of        func(sample) float64
	tolerance float64
}{
	{"live heap MiB", func(s sample) float64 { return s.heap }, 0.10},
	{"resident MiB", func(s sample) float64 { return s.resident }, 0.15},
	{"goroutines", func(s sample) float64 { return s.goroutines }, 0.02},
	{"series", func(s sample) float64 { return s.series }, 0.05},
}

// judge compares the medians of the second and the last quarter. The first is the warm-up.
func judge(out io.Writer, taken []sample) (err error) {
	quarter := len(taken) / 4
	for _, m := range measures {
		early, late := median(taken[quarter:2*quarter], m.of), median(taken[len(taken)-quarter:], m.of)
		growth := late/early - 1
		fmt.Fprintf(out, "%s: %.1f, then %.1f (%+.1f%%)\n", m.name, early, late, 100*growth)
		if growth > m.tolerance {
			err = errors.Join(err, fmt.Errorf("%s grew by more than %.0f%%", m.name, 100*m.tolerance))
		}
	}
	return err
}

func median(taken []sample, of func(sample) float64) float64 {
	var values []float64
	for _, s := range taken {
		values = append(values, of(s))
	}
	slices.Sort(values)
	return values[len(values)/2]
}
