package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/test/controlplane"
)

// sample has memory in MiB.
type sample struct {
	heap, resident, goroutines, series float64
}

func measure(metrics, pprof string) (sample, error) {
	// After a collection, the heap holds only what is live.
	if _, err := controlplane.Fetch(http.DefaultClient, "http://"+pprof+"/debug/pprof/heap?gc=1"); err != nil {
		return sample{}, err
	}
	scrape, err := controlplane.Fetch(http.DefaultClient, "http://"+metrics+"/metrics")
	if err != nil {
		return sample{}, err
	}
	heap, errHeap := controlplane.Metric(scrape, "go_gc_heap_live_bytes")
	resident, errResident := controlplane.Metric(scrape, "process_resident_memory_bytes")
	goroutines, errGoroutines := controlplane.Metric(scrape, "go_goroutines")
	return sample{
		heap: heap / (1 << 20), resident: resident / (1 << 20), goroutines: goroutines, series: float64(strings.Count(scrape, "\nnodegate_")),
	}, errors.Join(errHeap, errResident, errGoroutines)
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
