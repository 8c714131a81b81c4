package topology

import (
	"hash/maphash"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/topology"
)

// Cluster API does not watch a class's templates, so an edit waits for its resync, ten minutes by default.
const templateGrace = 15 * time.Minute

// memory tells drift from propagation for one Cluster. Only that Cluster's reconcile touches it.
type memory struct {
	// since holds when each difference was first seen. One that was reported before a restart has the zero time.
	since map[v1alpha1.Difference]time.Time
	// unlisted is whether, before a restart, more were reported than the status could list.
	unlisted bool

	templates       uint64
	templatesEdited time.Time

	nodes nodeList
}

func (r *reconciler) recall(key client.ObjectKey, stored *v1alpha1.TopologyReportStatus) *memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.memories[key] == nil {
		m := &memory{since: map[v1alpha1.Difference]time.Time{}, unlisted: stored.DifferencesOmitted > 0}
		for _, difference := range stored.Differences {
			m.since[identity(difference)] = time.Time{}
		}
		r.memories[key] = m
	}
	return r.memories[key]
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.memories, key)
}

// identity lets one wrong value follow another without a new grace period.
func identity(d v1alpha1.Difference) v1alpha1.Difference {
	d.Problem, d.Found = "", ""
	return d
}

type agedDifferences struct {
	overdue  []v1alpha1.Difference
	underWay bool
	held     *v1alpha1.Difference
}

// age sorts the differences by whether their time is up, and asks for a pass when the next one's is.
func (m *memory) age(p *pass, differences []topology.Difference, grace time.Duration) (aged agedDifferences) {
	m.noticeEdits(p)
	since := make(map[v1alpha1.Difference]time.Time, len(differences))
	for _, d := range differences {
		if d.Held {
			if aged.held == nil {
				aged.held = &d.Difference
			}
			continue
		}
		first, known := m.since[identity(d.Difference)]
		if !known && !m.unlisted {
			first = p.now
		}
		since[identity(d.Difference)] = first
		due := first.Add(grace)
		if resync := m.templatesEdited.Add(templateGrace); d.InTemplate && !first.Before(m.templatesEdited) && resync.After(due) {
			due = resync
		}
		if due.After(p.now) {
			aged.underWay = true
			p.wakeAt(due)
		} else {
			aged.overdue = append(aged.overdue, d.Difference)
		}
	}
	m.since, m.unlisted = since, false
	return aged
}

var seed = maphash.MakeSeed()

// noticeEdits records when a template's content changed. Its status and owners, which move the resource version, do not count.
func (m *memory) noticeEdits(p *pass) {
	var sum uint64
	for _, template := range p.templates {
		object := template.Object
		sum += maphash.Comparable(seed, object.GetGeneration()) ^ maphash.String(seed, string(object.GetUID()))
		sum += hashOf(object.GetLabels()) + hashOf(object.GetAnnotations())
	}
	if m.templates != 0 && m.templates != sum {
		m.templatesEdited = p.now
	}
	m.templates = sum
}

func hashOf(entries map[string]string) (sum uint64) {
	for key, value := range entries {
		sum += maphash.Comparable(seed, [2]string{key, value})
	}
	return sum
}
