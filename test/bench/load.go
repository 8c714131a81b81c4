package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// webhook is a server under load.
type webhook struct {
	name   string
	absent bool
	url    string
	tls    *tls.Config
	// pid is the webhook's process, and apiServer that of the API server when requests go through it. Zero is none.
	pid, apiServer int
	// allowsAll marks a contender with no rules, which is right to allow a faulty object.
	allowsAll bool
	// says, if set, is text that every answer must hold.
	says string
}

// request is ready to send, and knows both verdicts when it sees them.
type request struct {
	method, path    string
	body            []byte
	faulty          bool
	allowed, denied answer
}

// answer is only searched for, to leave the CPUs to the server.
type answer struct {
	statuses []int
	holds    [][]byte
}

func (a answer) matches(status int, body []byte) bool {
	return slices.Contains(a.statuses, status) && !slices.ContainsFunc(a.holds, func(text []byte) bool { return !bytes.Contains(body, text) })
}

// load is closed-loop: each client sends its next request when the last is answered.
type load struct {
	requests []request
	// probes are never timed. They have the other verdict, which shows that the rules are in force.
	probes   []request
	clients  int
	duration time.Duration
}

func (l load) title(what string) string {
	return fmt.Sprintf("%s; request: %.1f KB; clients: %d", what, float64(len(l.requests[0].body))/1000, l.clients)
}

func (w webhook) under(l load) contender {
	// With a TLS configuration of its own, a Transport speaks HTTP/1.1, and keeps its connections between rounds.
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: w.tls, MaxIdleConnsPerHost: l.clients}}
	return contender{
		name: w.name, absent: w.absent,
		verify: func(ctx context.Context) error { return w.verify(ctx, client, l) },
		round:  func(ctx context.Context) (sample, error) { return w.round(ctx, client, l) },
	}
}

func (w webhook) verify(ctx context.Context, client *http.Client, l load) error {
	all := slices.Concat(l.probes, l.requests)
	// Rules and caches take a moment to load, so the first request of each verdict may wait for them.
	for _, first := range []request{all[0], l.requests[0]} {
		if err := eventually(ctx, func() error { _, err := w.ask(ctx, client, first); return err }); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.clients)
	for _, r := range all {
		group.Go(func() error {
			body, err := w.ask(ctx, client, r)
			if err == nil && !json.Valid(body) {
				return fmt.Errorf("the answer is not JSON: %s", body)
			}
			return err
		})
	}
	return group.Wait()
}

// ask fails on a wrong verdict.
func (w webhook) ask(ctx context.Context, client *http.Client, r request) ([]byte, error) {
	sent, err := http.NewRequestWithContext(ctx, r.method, w.url+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	sent.Header.Set("Content-Type", "application/json")
	response, err := client.Do(sent)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	want, verdict := r.allowed, "allow"
	if r.faulty && !w.allowsAll {
		want, verdict = r.denied, "deny"
	}
	if !want.matches(response.StatusCode, body) {
		return nil, fmt.Errorf("it must %s, and answered %s: %.1500s", verdict, response.Status, body)
	}
	if !bytes.Contains(body, []byte(w.says)) {
		return nil, fmt.Errorf("the answer does not say %q: %s", w.says, body)
	}
	return body, nil
}

func (w webhook) round(ctx context.Context, client *http.Client, l load) (sample, error) {
	perClient := make([][]time.Duration, l.clients)
	var elapsed time.Duration
	used, err := usageDuring(func() error {
		var next atomic.Int64
		group, ctx := errgroup.WithContext(ctx)
		start := time.Now()
		defer func() { elapsed = time.Since(start) }()
		for i := range perClient {
			group.Go(func() error {
				for more := true; more; more = time.Since(start) < l.duration {
					sent := time.Now()
					if _, err := w.ask(ctx, client, l.requests[int(next.Add(1))%len(l.requests)]); err != nil {
						return err
					}
					perClient[i] = append(perClient[i], time.Since(sent))
				}
				return nil
			})
		}
		return group.Wait()
	}, slices.DeleteFunc([]int{w.pid, w.apiServer}, func(pid int) bool { return pid == 0 })...)
	if err != nil {
		return nil, err
	}
	latencies := slices.Concat(perClient...)
	slices.Sort(latencies)
	count := len(latencies)
	measured := sample{
		{figureRate, float64(count) / elapsed.Seconds()},
		{figureP50, milliseconds(latencies[count/2])},
		{figureP99, milliseconds(latencies[count*99/100])},
		{"CPU µs/request", used.cpuSeconds * 1e6 / float64(count)},
	}
	if w.apiServer == 0 {
		measured = append(measured, figure{figurePeak, used.peakMiB})
	}
	return measured, nil
}
