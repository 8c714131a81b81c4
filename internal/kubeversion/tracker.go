// Package kubeversion follows the API server's version across upgrades.
package kubeversion

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const pollInterval = time.Minute

// Tracker answers from memory, so a webhook can ask it.
type Tracker struct {
	server  discovery.ServerVersionInterface
	current atomic.Pointer[version.Version]
}

// NewTracker asks the server once. Add the tracker to a manager to keep it current.
func NewTracker(server discovery.ServerVersionInterface) (*Tracker, error) {
	tracker := &Tracker{server: server}
	return tracker, tracker.refresh()
}

// Current is the last major.minor that the server gave.
func (t *Tracker) Current() *version.Version { return t.current.Load() }

// Start polls until the context ends.
func (t *Tracker) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := t.refresh(); err != nil {
			log.FromContext(ctx).Error(err, "Keeping the last known Kubernetes version")
		}
	}, pollInterval)
	return nil
}

// NeedLeaderElection is false because every replica serves admission.
func (*Tracker) NeedLeaderElection() bool { return false }

func (t *Tracker) refresh() error {
	info, err := t.server.ServerVersion()
	if err != nil {
		return fmt.Errorf("asking the API server for its version: %w", err)
	}
	parsed, err := version.ParseMajorMinor(info.GitVersion)
	if err != nil {
		return fmt.Errorf("reading the API server's version: %w", err)
	}
	t.current.Store(parsed)
	return nil
}
