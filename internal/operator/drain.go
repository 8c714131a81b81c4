package operator

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

// The API server gives up on the slowest of the webhooks after this long.
const longestRequest = 10 * time.Second

// drainingServer keeps answering after SIGTERM, while the Service's endpoints catch up.
type drainingServer struct {
	webhook.Server
	draining atomic.Bool
	inFlight atomic.Int64
}

// Register has a draining server end each connection with its answer. The API server keeps its
// connections whatever the endpoints say, and does not retry a request on one that is cut.
func (s *drainingServer) Register(path string, hook http.Handler) {
	s.Server.Register(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.inFlight.Add(1)
		defer s.inFlight.Add(-1)
		if s.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		hook.ServeHTTP(w, r)
	}))
}

func (s *drainingServer) ready(*http.Request) error {
	if s.draining.Load() {
		return errors.New("shutting down")
	}
	return nil
}

// drain also waits for the last requests, since stopping the manager would cancel their contexts.
func (s *drainingServer) drain(ctx context.Context, delay time.Duration) {
	s.draining.Store(true)
	log.FromContext(ctx).Info("Draining", "delay", delay.String())
	select {
	case <-ctx.Done():
	case <-time.After(delay):
	}
	idle := func(context.Context) (bool, error) { return s.inFlight.Load() == 0, nil }
	if wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, longestRequest, true, idle) != nil {
		log.FromContext(ctx).Info("Stopping with requests under way", "requests", s.inFlight.Load())
	}
}
