package desired

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"sigs.k8s.io/cluster-api/exp/topology/scope"
)

// OutOfTime is the problem of a job that the context's end cut off.
const OutOfTime = "There was no time to work it out"

// Renderer runs jobs in child processes. It is safe for concurrent use.
type Renderer struct {
	// slots bounds the children of all calls together, and so their memory.
	slots chan struct{}
}

// NewRenderer runs at most that many children at once.
func NewRenderer(children int) *Renderer {
	return &Renderer{slots: make(chan struct{}, children)}
}

// Run answers every job, in order. No child outlives the call.
func (r *Renderer) Run(ctx context.Context, jobs []*Job) []Answer {
	b := &batch{jobs: jobs, answers: make([]Answer, len(jobs)), crashes: map[*scope.ClusterBlueprint][]string{}}
	for i := range b.answers {
		b.answers[i].Problem = OutOfTime
	}
	// Once the last job is taken, there is no use in waiting for a slot.
	wanted, enough := context.WithCancel(ctx)
	defer enough()
	var workers sync.WaitGroup
	for range min(cap(r.slots), len(jobs)) {
		workers.Go(func() {
			select {
			case r.slots <- struct{}{}:
				b.work(ctx)
				enough()
				<-r.slots
			case <-wanted.Done():
			}
		})
	}
	workers.Wait()
	return b.answers
}

type batch struct {
	jobs    []*Job
	answers []Answer

	mu   sync.Mutex
	next int
	// crashes holds the problems of the jobs that ended a child.
	crashes map[*scope.ClusterBlueprint][]string
}

// take skips the Clusters of a class that keeps ending children, which would each cost the full limit.
func (b *batch) take() (int, bool) {
	const maxCrashes = 2
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.next < len(b.jobs) {
		i := b.next
		b.next++
		crashes := b.crashes[b.jobs[i].After.Blueprint]
		if len(crashes) < maxCrashes {
			return i, true
		}
		b.answers[i].Problem = crashes[0] + " for other Clusters of the class, so this one was not tried"
	}
	return 0, false
}

func (b *batch) work(ctx context.Context) {
	var c child
	defer c.stop()
	for ctx.Err() == nil {
		i, ok := b.take()
		if !ok {
			return
		}
		answer, err := c.ask(ctx, *b.jobs[i])
		if err == nil {
			b.answers[i] = answer
		} else if cause := c.stop(); ctx.Err() == nil {
			b.answers[i].Problem = cause
			b.mu.Lock()
			blueprint := b.jobs[i].After.Blueprint
			b.crashes[blueprint] = append(b.crashes[blueprint], cause)
			b.mu.Unlock()
		}
	}
}

// child is started by its first question, and again after it is stopped.
type child struct {
	process *exec.Cmd
	jobs    *json.Encoder
	answers *json.Decoder
	sent    blueprints
}

func (c *child) ask(ctx context.Context, job Job) (answer Answer, err error) {
	if c.process == nil {
		if err := c.start(ctx); err != nil {
			return answer, err
		}
	}
	c.sent.omit(&job)
	asked := question{Job: job}
	if job.ReadGroups != nil {
		asked.Groups = job.ReadGroups()
	}
	if err := c.jobs.Encode(&asked); err != nil {
		return answer, err
	}
	err = c.answers.Decode(&answer)
	return answer, err
}

func (c *child) start(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	// It inherits no credentials, and its standard error, which may quote a value, is dropped.
	// The second thread is for the limits.
	process := exec.CommandContext(ctx, program)
	process.Args, process.Env = []string{childName}, []string{"GOMAXPROCS=2"}
	input, errInput := process.StdinPipe()
	output, errOutput := process.StdoutPipe()
	if err := errors.Join(errInput, errOutput); err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	*c = child{process: process, jobs: json.NewEncoder(input), answers: json.NewDecoder(output)}
	return nil
}

// stop ends the child, and says what had gone wrong if it had ended by itself.
func (c *child) stop() string {
	process := c.process
	if process == nil {
		return "The process that renders patches could not be started"
	}
	c.process = nil
	_, _ = process.Process.Kill(), process.Wait() // The exit code says all that these would.
	switch process.ProcessState.ExitCode() {
	case exitTooSlow:
		return fmt.Sprintf("Rendering the class's templates took over %s", maxTimePerCluster)
	case exitTooLarge:
		return fmt.Sprintf("Rendering the class's templates took over %d MiB", maxMemory>>20)
	default:
		return "Rendering the class's templates crashed"
	}
}
