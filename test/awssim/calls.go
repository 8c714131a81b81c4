package awssim

import (
	"maps"
	"slices"
	"sync"
)

const keptRequests = 1000

// Calls counts the HTTP requests for an action, such as "DescribeImages",
// whether they succeeded, failed or still wait. Each retry counts.
func (s *Server) Calls(action string) int { return s.CallCounts()[action] }

// TotalCalls is the sum of Calls over all actions.
func (s *Server) TotalCalls() int {
	total := 0
	for _, n := range s.CallCounts() {
		total += n
	}
	return total
}

// CallCounts returns Calls for each action that was called.
func (s *Server) CallCounts() map[string]int {
	s.calls.mu.Lock()
	defer s.calls.mu.Unlock()
	return maps.Clone(s.calls.counts)
}

// Requests returns those of the last 1000 requests that are for one of the
// actions, oldest first. With no action it returns them all.
func (s *Server) Requests(actions ...string) []Request {
	s.calls.mu.Lock()
	defer s.calls.mu.Unlock()
	var requests []Request
	for _, r := range s.calls.recent {
		if len(actions) == 0 || slices.Contains(actions, r.Action) {
			requests = append(requests, *r)
		}
	}
	return requests
}

// ResetCalls forgets the counts and the recorded requests.
func (s *Server) ResetCalls() {
	s.calls.mu.Lock()
	defer s.calls.mu.Unlock()
	s.calls.counts, s.calls.recent = nil, nil
}

type callLog struct {
	mu     sync.Mutex
	counts map[string]int
	recent []*Request
}

// record logs a request as it arrives, and returns the way to note its error.
func (l *callLog) record(r Request) (failed func(code string)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts == nil {
		l.counts = map[string]int{}
	}
	l.counts[r.Action]++
	if len(l.recent) == keptRequests {
		l.recent = l.recent[1:]
	}
	l.recent = append(l.recent, &r)
	return func(code string) {
		l.mu.Lock()
		defer l.mu.Unlock()
		r.ErrorCode = code
	}
}
