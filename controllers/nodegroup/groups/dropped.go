package groups

import (
	"slices"
	"sync"
	"time"

	"github.com/nodegate/nodegate/internal/health"
	"github.com/nodegate/nodegate/internal/karpenter"
)

// droppedClaims holds each pool's last NodeClaims that were deleted without an instance. Karpenter does
// that at once when capacity is short or the class is not ready, so that no snapshot need ever see them.
type droppedClaims struct {
	mutex  sync.Mutex
	byPool map[string][]health.Dropped
}

func (d *droppedClaims) note(pool string, claim *karpenter.NodeClaim, gone bool) {
	if claim.Status.ProviderID != "" || (!gone && claim.DeletionTimestamp == nil) {
		return
	}
	dropped := health.Dropped{ID: claim.Name, Created: claim.CreationTimestamp.Time, Deleted: time.Now()}
	if claim.DeletionTimestamp != nil {
		dropped.Deleted = claim.DeletionTimestamp.Time
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	known := d.byPool[pool]
	if !slices.ContainsFunc(known, func(other health.Dropped) bool { return other.ID == dropped.ID }) {
		d.byPool[pool] = append(known[max(0, len(known)+1-health.MaxFailures):], dropped)
	}
}

// since leaves out the claims of an earlier pool of the same name.
func (d *droppedClaims) since(pool string, created time.Time) []health.Dropped {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(d.byPool[pool]), func(dropped health.Dropped) bool { return dropped.Created.Before(created) })
}

func (d *droppedClaims) forget(pool string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	delete(d.byPool, pool)
}
