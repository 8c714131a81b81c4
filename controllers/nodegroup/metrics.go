package nodegroup

import (
	"slices"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/health"
)

// A source can give any reason. Those that are not here share one label value.
var labelledFailures = []string{
	v1alpha1.FailureTimeout, v1alpha1.FailureLaunchFailed, v1alpha1.FailureInsufficientCapacity, v1alpha1.FailureQuotaExceeded,
	v1alpha1.FailureUnauthorized, v1alpha1.FailureAbandoned, v1alpha1.ReasonAMINotFound, v1alpha1.ReasonSubnetsExhausted,
}

// collector derives its gauges from the fleet's last pass, so only the leader has them, and no series outlives its group.
type collector struct {
	nodes, target, conditions, backoff, outdated, fleetNodes, fleetConditions *prometheus.Desc

	finished, failures *prometheus.CounterVec
	last               atomic.Pointer[pass]
}

type pass struct {
	fleet    *v1alpha1.FleetReportStatus
	monitors []v1alpha1.NodeGroupMonitor
}

func newCollector() *collector {
	perGroup := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("nodegate_nodegroup_"+name, help, append(labels, "kind", "name"), nil)
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: "nodegate_nodegroup_" + name, Help: help}, labels)
	}
	return &collector{
		nodes:      perGroup("nodes", "A group's nodes and instances in each state. Absent while the group is stale.", "state"),
		target:     perGroup("target_nodes", "Nodes that a group wants."),
		conditions: perGroup("condition", "1 for the current status and reason of Ready, Healthy and Synced.", "type", "status", "reason"),
		backoff:    perGroup("backoff_until_timestamp_seconds", "When a group's last backoff ends."),
		outdated:   perGroup("outdated_ami_nodes", "A group's nodes whose AMI is deprecated or no longer selected."),
		finished:   counter("scale_ups_finished_total", "Scale-ups that reached their target.", "kind"),
		failures:   counter("scale_up_failures_total", "Timeouts and failed launches.", "kind", "reason"),

		fleetNodes:      prometheus.NewDesc("nodegate_fleet_nodes", "This cluster's nodes and instances in each state.", []string{"state"}, nil),
		fleetConditions: prometheus.NewDesc("nodegate_fleet_condition", "1 for the current status and reason of Ready and Healthy.", []string{"type", "status", "reason"}, nil),
	}
}

func (c *collector) observe(fleet *v1alpha1.FleetReportStatus, monitors []v1alpha1.NodeGroupMonitor) {
	c.last.Store(&pass{fleet, monitors})
}

func (c *collector) count(kind v1alpha1.SourceKind, news health.News) {
	if news.Finished {
		c.finished.WithLabelValues(string(kind)).Inc()
	}
	for _, failure := range news.Failures {
		if !slices.Contains(labelledFailures, failure.Reason) {
			failure.Reason = "Other"
		}
		c.failures.WithLabelValues(string(kind), failure.Reason).Inc()
	}
}

// Describe implements prometheus.Collector.
func (c *collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{c.nodes, c.target, c.conditions, c.backoff, c.outdated, c.fleetNodes, c.fleetConditions} {
		out <- desc
	}
	c.finished.Describe(out)
	c.failures.Describe(out)
}

// Collect implements prometheus.Collector.
func (c *collector) Collect(out chan<- prometheus.Metric) {
	c.finished.Collect(out)
	c.failures.Collect(out)
	last := c.last.Load()
	if last == nil {
		return
	}
	fleet := series{out: out}
	fleet.counts(c.fleetNodes, last.fleet.Nodes)
	fleet.conditions(c.fleetConditions, last.fleet.Conditions, v1alpha1.ConditionReady, v1alpha1.ConditionHealthy)
	for i := range last.monitors {
		monitor := &last.monitors[i]
		status, group := &monitor.Status, series{out, []string{string(monitor.Spec.Source.Kind), monitor.Name}}
		group.conditions(c.conditions, status.Conditions, v1alpha1.ConditionReady, v1alpha1.ConditionHealthy, v1alpha1.ConditionSynced)
		if status.Target == nil || status.Nodes == nil || health.StandingOf(status) == health.Unknown {
			continue
		}
		group.counts(c.nodes, status.Nodes)
		group.gauge(c.target, int64(*status.Target))
		if status.NodeClass != nil && status.NodeClass.NodesOnUnselectedAMI != nil {
			group.gauge(c.outdated, int64(health.Outdated(status)))
		}
		if backoff := status.ScaleUp.Backoff; backoff != nil {
			group.gauge(c.backoff, backoff.Until.Unix())
		}
	}
}

// series emits gauges that end with the same labels.
type series struct {
	out     chan<- prometheus.Metric
	subject []string
}

func (s series) gauge(desc *prometheus.Desc, value int64, labels ...string) {
	s.out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), append(labels, s.subject...)...)
}

func (s series) counts(desc *prometheus.Desc, n *v1alpha1.NodeCounts) {
	for state, count := range map[string]int32{
		"ready": n.Ready, "unready": n.Unready, "not_started": n.NotStarted, "being_deleted": n.BeingDeleted,
		"unregistered": n.Unregistered, "long_unregistered": n.LongUnregistered,
	} {
		s.gauge(desc, int64(count), state)
	}
}

func (s series) conditions(desc *prometheus.Desc, all []metav1.Condition, types ...string) {
	for _, conditionType := range types {
		current := condition.Get(all, conditionType)
		s.gauge(desc, 1, conditionType, string(current.Status), current.Reason)
	}
}
