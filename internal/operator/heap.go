package operator

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	heapHeadroom = 16 << 20
	minGCPercent = 25
)

// paceCollector keeps a large cache from costing twice its size, as it would by Go's default.
// A memory limit would do that too, but would thrash on a fleet that outgrew it.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	current := 100
	wait.UntilWithContext(ctx, func(context.Context) {
		metrics.Read(live)
		if percent := gcPercent(live[0].Value.Uint64()); percent != current {
			current = percent
			debug.SetGCPercent(percent)
		}
	}, 250*time.Millisecond)
}

func gcPercent(liveBytes uint64) int {
	return max(minGCPercent, int(100*heapHeadroom/max(liveBytes, heapHeadroom)))
}
