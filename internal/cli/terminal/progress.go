package terminal

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// Progress tells how far long work has come, and says nothing of short work.
// A terminal gets one line that is redrawn, and a log a line now and then. A nil Progress is silent.
type Progress struct {
	stage    atomic.Pointer[stage]
	stop     chan struct{}
	reporter sync.WaitGroup
}

type stage struct {
	name  string
	total int
	done  atomic.Int64
}

// StartProgress reports to w until Stop.
func StartProgress(w io.Writer, firstStage string) *Progress {
	const redrawEvery, logEvery = 500 * time.Millisecond, 15 * time.Second
	p := &Progress{stop: make(chan struct{})}
	p.Stage(firstStage, 0)
	if isTerminal(w) {
		const erase = "\r\x1b[K"
		p.reporter.Go(func() { p.report(w, redrawEvery, erase+"%s", erase) })
	} else {
		p.reporter.Go(func() { p.report(w, logEvery, "nodegate: %s\n", "") })
	}
	return p
}

func (p *Progress) report(w io.Writer, every time.Duration, format, cleanUp string) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for last := ""; ; last = cleanUp {
		select {
		case <-ticker.C:
			fmt.Fprintf(w, format, p.stage.Load())
		case <-p.stop:
			fmt.Fprint(w, last)
			return
		}
	}
}

func (s *stage) String() string {
	switch done := s.done.Load(); {
	case s.total > 0:
		return fmt.Sprintf("%s: %d of %d", s.name, done, s.total)
	case done > 0:
		return fmt.Sprintf("%s: %d so far", s.name, done)
	default:
		return s.name
	}
}

// Stage starts a new count. Total is 0 if unknown.
func (p *Progress) Stage(name string, total int) {
	if p != nil {
		p.stage.Store(&stage{name: name, total: total})
	}
}

// Step counts one piece of work, from any goroutine.
func (p *Progress) Step() {
	if p != nil {
		p.stage.Load().done.Add(1)
	}
}

// Stop returns once nothing more will be written.
func (p *Progress) Stop() {
	close(p.stop)
	p.reporter.Wait()
}
