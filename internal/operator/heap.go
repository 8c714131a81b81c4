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

	paceInterval = 250 * time.Millisecond
	// A burst of admission requests makes garbage this fast and keeps none of it.
	burstBytesPerInterval = 24 << 20
	burstHeap             = 64 << 20
)

// paceCollector keeps a large cache from costing twice its size, as it would by Go's default, and a
// small one from being collected all the time. A memory limit would thrash on a fleet that outgrew it.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	current, allocatedBefore := 100, uint64(0)
	wait.UntilWithContext(ctx, func(context.Context) {
		metrics.Read(samples)
		live, allocated := samples[0].Value.Uint64(), samples[1].Value.Uint64()
		bursting := allocatedBefore > 0 && allocated-allocatedBefore > burstBytesPerInterval
		allocatedBefore = allocated
		if percent := gcPercent(live, bursting); percent != current {
			current = percent
			debug.SetGCPercent(percent)
		}
	}, paceInterval)
}

func gcPercent(liveBytes uint64, bursting bool) int {
	live := max(liveBytes, heapHeadroom)
	headroom := uint64(heapHeadroom)
	if bursting && live < burstHeap {
		headroom = max(headroom, burstHeap-live)
	}
	return max(minGCPercent, int(100*headroom/live))
}
