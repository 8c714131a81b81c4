package conditions

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"

	"github.com/nodegate/nodegate/internal/condition"
)

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// The API server refuses an Event with a longer note.
const maxNoteBytes = 1024

// Transitioned reports a change of status or reason. A new message alone is not news.
func Transitioned(before, after metav1.Condition) bool {
	return before.Status != after.Status || before.Reason != after.Reason
}

// Announcer records Events about one object. Use it only once Writer.Write has
// reported a write: that happens once per transition, whatever caches and restarts do.
type Announcer struct {
	Recorder events.EventRecorder
	Object   runtime.Object
}

// Normal records good or neutral news.
func (a Announcer) Normal(reason, note string) { a.record(corev1.EventTypeNormal, reason, note) }

// Warning records news that someone should act on.
func (a Announcer) Warning(reason, note string) { a.record(corev1.EventTypeWarning, reason, note) }

func (a Announcer) record(eventType, reason, note string) {
	a.Recorder.Eventf(a.Object, nil, eventType, reason, "UpdateStatus", "%s", condition.Clip(note, maxNoteBytes))
}
