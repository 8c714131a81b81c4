package nodeclass

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/fleet"
	"github.com/nodegate/nodegate/internal/nodeclass/launch"
)

// collector derives the metrics of one kind from each class's last status, so no series outlives its subject.
type collector struct {
	launches *launch.Checker
	// fleet is nil for a kind that has no nodes.
	fleet *fleet.Fleet

	conditions, created, deprecates, deprecated, newer, moves, outdated, verdicts *prometheus.Desc

	mu      sync.Mutex
	byClass map[string]observed
}

type observed struct {
	status *v1alpha1.NodeClassStatus
	moves  int
}

func newCollector(kind string, launches *launch.Checker, nodes *fleet.Fleet) *collector {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("nodegate_"+name, help, labels, prometheus.Labels{"kind": kind})
	}
	if kind != kindEC2NodeClass {
		nodes = nil
	}
	return &collector{
		launches: launches, fleet: nodes, byClass: map[string]observed{},
		conditions: describe("nodeclass_condition", "1 for the current status and reason of Ready, Synced and AMIsDeprecated.", "name", "type", "status", "reason"),
		created:    describe("ami_creation_timestamp_seconds", "When a selected AMI was made.", "name", "ami"),
		deprecates: describe("ami_deprecation_timestamp_seconds", "When a selected AMI is deprecated, if that is planned.", "name", "ami"),
		deprecated: describe("ami_deprecated", "Whether a selected AMI is deprecated.", "name", "ami"),
		newer:      describe("ami_newer_release", "1 while a pinned alias has a newer release.", "name", "release"),
		moves:      describe("ami_changes_total", "Times that an AMI selector has moved to a new AMI without an edit.", "name"),
		outdated:   describe("ami_outdated_nodes", "Nodes on an AMI that their class no longer selects.", "name"),
		verdicts:   describe("launch_check_verdicts", "Classes whose launch check is cached, under way or, while it is off, waived."),
	}
}

func (c *collector) observe(name string, status *v1alpha1.NodeClassStatus) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byClass[name] = observed{status.DeepCopy(), c.byClass[name].moves}
}

func (c *collector) countMove(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byClass[name] = observed{c.byClass[name].status, c.byClass[name].moves + 1}
}

func (c *collector) forget(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byClass, name)
}

// Describe implements prometheus.Collector.
func (c *collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{c.conditions, c.created, c.deprecates, c.deprecated, c.newer, c.moves, c.outdated, c.verdicts} {
		out <- desc
	}
}

// Collect implements prometheus.Collector.
func (c *collector) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	timestamp := func(desc *prometheus.Desc, at *metav1.Time, labels ...string) {
		if at != nil {
			gauge(desc, at.Unix(), labels...)
		}
	}
	gauge(c.verdicts, int64(c.launches.Len()))

	c.mu.Lock()
	classes := maps.Clone(c.byClass)
	c.mu.Unlock()
	for name, class := range classes {
		status := class.status
		out <- prometheus.MustNewConstMetric(c.moves, prometheus.CounterValue, float64(class.moves), name)
		for _, conditionType := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionSynced, v1alpha1.ConditionAMIsDeprecated} {
			current := condition.Get(status.Conditions, conditionType)
			if conditionType == v1alpha1.ConditionReady {
				current.Reason = cmp.Or(status.Reason, current.Reason)
			}
			gauge(c.conditions, 1, name, conditionType, string(current.Status), current.Reason)
		}
		for _, id := range amiIDs(status.AMIs) {
			image := status.AMIs[slices.IndexFunc(status.AMIs, func(image v1alpha1.AMI) bool { return image.ID == id })]
			timestamp(c.created, image.CreationTime, name, id)
			timestamp(c.deprecates, image.DeprecationTime, name, id)
			var deprecated int64
			if image.Deprecated {
				deprecated = 1
			}
			gauge(c.deprecated, deprecated, name, id)
		}
		if status.NewerRelease != "" {
			gauge(c.newer, 1, name, status.NewerRelease)
		}
		if c.fleet != nil && len(status.AMIs) > 0 {
			if nodes, counted := c.fleet.Of(name); counted {
				gauge(c.outdated, int64(nodes.Leaving(status.AMIs).Nodes), name)
			}
		}
	}
}
