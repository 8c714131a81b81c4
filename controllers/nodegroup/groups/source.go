// Package groups reads each kind of node group into a snapshot, from memory.
package groups

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/health"
	"github.com/nodegate/nodegate/internal/kinds"
)

// Ref names a group.
type Ref = v1alpha1.GroupSource

// Source is one kind of node group. No method waits on the network.
type Source interface {
	// Observe takes a snapshot. It fails with a *MissingError, a *StaleError or ErrPending if there is none to take.
	Observe(ctx context.Context, ref Ref) (*Snapshot, error)
	// Watch calls changed for each group that appears, changes or goes, until the context ends.
	Watch(ctx context.Context, changed func(Ref)) error
	// GroupsOf names the groups that one of this cluster's Nodes is in.
	GroupsOf(ctx context.Context, node *corev1.Node) []Ref
}

// Sources holds the source of each kind.
type Sources map[v1alpha1.SourceKind]Source

// GroupsOf names the groups, of any kind, that one of this cluster's Nodes is in.
func (s Sources) GroupsOf(ctx context.Context, node *corev1.Node) (refs []Ref) {
	for _, kind := range s {
		refs = append(refs, kind.GroupsOf(ctx, node)...)
	}
	return refs
}

// Snapshot is a group at one moment.
type Snapshot struct {
	health.Group
	// Class has no name if the group names none.
	Class ClassRef
	// Discoverable says that the group should have a monitor even if nobody writes one.
	Discoverable bool
	// Doubt, if set, says that the group exists, but that its nodes cannot be counted.
	Doubt *StaleError
}

// ClassRef names a node class.
type ClassRef struct{ Kind, Name string }

// The kinds of node class.
const (
	KindLaunchClass  = "LaunchClass"
	KindEC2NodeClass = "EC2NodeClass"
)

// ErrPending says that the first answer is on its way.
var ErrPending = errors.New("the group has not been read yet")

// MissingError says that a group certainly does not exist.
type MissingError struct{ Message string }

func (e *MissingError) Error() string { return e.Message }

// StaleError says why a group cannot be seen now.
type StaleError struct{ Reason, Message string }

func (e *StaleError) Error() string { return e.Message }

// readError sorts the failure of a read from the cache.
func readError(ref Ref, err error) error {
	switch {
	case apierrors.IsNotFound(err):
		return &MissingError{"There is no such " + string(ref.Kind)}
	case errors.Is(err, kinds.ErrNotInstalled):
		return &MissingError{"There is no such " + string(ref.Kind) + ": " + err.Error()}
	case errors.Is(err, kinds.ErrNotSynced):
		return errors.Join(ErrPending, err)
	default:
		return err
	}
}

// onChange passes on each object of a kind that comes or goes, and both versions of one that changes.
func onChange[T client.Object](optional *kinds.Cache, kind T, changed func(object T, gone bool)) error {
	notify := func(object any, gone bool) {
		if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
			object = tombstone.Obj
		}
		if typed, ok := object.(T); ok {
			changed(typed, gone)
		}
	}
	return optional.OnInformer(kind, func(ctx context.Context, informer cache.Informer) error {
		_, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc: func(object any) {
				// The first objects are told of just before their kind can be read.
				toolscache.WaitForCacheSync(ctx.Done(), func() bool { return informer.HasSynced() || informer.IsStopped() })
				notify(object, false)
			},
			UpdateFunc: func(before, after any) { notify(before, false); notify(after, false) },
			DeleteFunc: func(object any) { notify(object, true) },
		})
		return err
	})
}

// matching selects by an index, and shares the cached objects: the caller must not change them.
func matching(index, value string) *client.ListOptions {
	options := &client.ListOptions{UnsafeDisableDeepCopy: new(true)}
	client.MatchingFields{index: value}.ApplyToList(options)
	return options
}
