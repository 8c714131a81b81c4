package health

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Limits are Thresholds with every value known.
type Limits struct {
	ToleratedUnready, MaxUnreadyPercent      int32
	Provisioning, Startup                    time.Duration
	InitialBackoff, MaxBackoff, BackoffReset time.Duration
}

// SetDefaults fills in the cluster autoscaler's defaults. Those of the backoff give way to the values that are set.
func SetDefaults(t *v1alpha1.Thresholds) {
	t.ToleratedUnready = cmp.Or(t.ToleratedUnready, new(int32(3)))
	t.MaxUnreadyPercent = cmp.Or(t.MaxUnreadyPercent, new(int32(45)))
	fill := func(field **metav1.Duration, value time.Duration) {
		*field = cmp.Or(*field, &metav1.Duration{Duration: value})
	}
	fill(&t.ProvisioningTimeout, 15*time.Minute)
	fill(&t.StartupTimeout, 15*time.Minute)

	initial := 5 * time.Minute
	if t.MaxBackoff != nil {
		initial = min(initial, t.MaxBackoff.Duration)
	}
	fill(&t.InitialBackoff, initial)
	fill(&t.MaxBackoff, max(30*time.Minute, t.InitialBackoff.Duration))
	fill(&t.BackoffReset, max(3*time.Hour, t.MaxBackoff.Duration))
}

// LimitsOf takes defaults for what is left out, and whole seconds, as status has.
func LimitsOf(t v1alpha1.Thresholds) Limits {
	SetDefaults(&t)
	seconds := func(d *metav1.Duration) time.Duration { return max(d.Truncate(time.Second), time.Second) }
	return Limits{
		ToleratedUnready: *t.ToleratedUnready, MaxUnreadyPercent: *t.MaxUnreadyPercent,
		Provisioning: seconds(t.ProvisioningTimeout), Startup: seconds(t.StartupTimeout),
		InitialBackoff: seconds(t.InitialBackoff), MaxBackoff: seconds(t.MaxBackoff), BackoffReset: seconds(t.BackoffReset),
	}
}

func (l Limits) tolerates(lacking, among int32) bool {
	return lacking <= l.ToleratedUnready || 100*int64(lacking) <= int64(l.MaxUnreadyPercent)*int64(among)
}
