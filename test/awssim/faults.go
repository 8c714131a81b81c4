package awssim

import (
	"cmp"
	"slices"
	"sync"
)

// FaultKind is a way for a call to go wrong. Each service reports it with its
// own code, status and shape.
type FaultKind int

const (
	// ServerError is an HTTP 500, which the SDK retries.
	ServerError FaultKind = iota
	// Throttle is a spent rate limit, which the SDK retries.
	Throttle
	// Denied is a missing permission.
	Denied
	// BadCredentials is a key that AWS does not know.
	BadCredentials
	// Hang withholds the answer until the fault is cleared or the client leaves.
	Hang
	// IgnoreDryRun answers with an empty success, like an emulator that has really made something.
	IgnoreDryRun
	// Invalid is an HTTP 400 about the request itself.
	Invalid
)

// Fault makes some requests fail.
type Fault struct {
	Kind FaultKind
	// Action limits the fault to one action, such as "DescribeImages".
	Action string
	// Mentioning limits the fault to requests with a parameter value that contains this text.
	Mentioning string
	// Times is how many HTTP requests fail, the SDK's retries among them. Zero means until cleared.
	Times int
	// Code and Message replace those of Kind, which still decides the HTTP status.
	Code, Message string
}

// Inject adds a fault and returns the function that clears it. Of several
// faults that match a request, the oldest applies.
func (s *Server) Inject(fault Fault) (clearFault func()) {
	active := &activeFault{Fault: fault, cleared: make(chan struct{})}
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.active = append(s.faults.active, active)
	return func() { s.faults.remove(func(f *activeFault) bool { return f == active }) }
}

// ClearFaults clears every fault. Hanging requests then get their usual answer.
func (s *Server) ClearFaults() {
	s.faults.remove(func(*activeFault) bool { return true })
}

type activeFault struct {
	Fault
	hits    int
	cleared chan struct{}
}

func (f *activeFault) matches(r Request) bool {
	return (f.Times == 0 || f.hits < f.Times) &&
		(f.Action == "" || f.Action == r.Action) &&
		(f.Mentioning == "" || r.Mentions(f.Mentioning))
}

func (f *activeFault) errorFor(svc service, r Request) *apiError {
	usual := svc.errors[f.Kind]
	return &apiError{errorCode{usual.status, cmp.Or(f.Code, usual.code)}, cmp.Or(f.Message, faultMessage(f.Kind, r))}
}

// faultList keeps spent faults too, since requests may still hang on them.
type faultList struct {
	mu     sync.Mutex
	active []*activeFault
}

// take returns the fault that r suffers, if any, and counts the hit.
func (l *faultList) take(r Request) *activeFault {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.active {
		if f.matches(r) {
			f.hits++
			return f
		}
	}
	return nil
}

func (l *faultList) remove(chosen func(*activeFault) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.active {
		if chosen(f) {
			close(f.cleared)
		}
	}
	l.active = slices.DeleteFunc(l.active, chosen)
}
