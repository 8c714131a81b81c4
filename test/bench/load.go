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
	admissionv1 "k8s.io/api/admission/v1"
)

// webhook is a server under load.
type webhook struct {
	name string
	url  string
	pid  int
	tls  *tls.Config
	// allowsAll marks the no-op, which is right to allow a faulty object.
	allowsAll bool
	// says, if set, is text that every answer must hold.
	says string
}

// load is closed-loop: each client sends its next request when the last is answered.
type load struct {
	reviews  []review
	clients  int
	duration time.Duration
}

func (w webhook) under(l load) contender {
	// With a TLS configuration of its own, a Transport speaks HTTP/1.1, and keeps its connections between rounds.
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: w.tls, MaxIdleConnsPerHost: l.clients}}
	return contender{
		name:   w.name,
		verify: func(ctx context.Context) error { return w.verify(ctx, client, l) },
		round:  func(ctx context.Context) (sample, error) { return w.round(ctx, client, l) },
	}
}

func (w webhook) verify(ctx context.Context, client *http.Client, l load) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.clients)
	for _, r := range l.reviews {
		group.Go(func() error {
			body, err := w.ask(ctx, client, r)
			if err != nil {
				return err
			}
			var answer admissionv1.AdmissionReview
			if err := json.Unmarshal(body, &answer); err != nil {
				return err
			}
			if answer.Response == nil || answer.Response.UID != r.uid {
				return fmt.Errorf("the answer is not to request %s: %s", r.uid, body)
			}
			return nil
		})
	}
	return group.Wait()
}

// ask fails on a wrong verdict. It only searches the answer, to leave the CPUs to the server.
func (w webhook) ask(ctx context.Context, client *http.Client, r review) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	want := `"allowed":true`
	if r.faulty && !w.allowsAll {
		want = `"allowed":false`
	}
	if response.StatusCode != http.StatusOK || !bytes.Contains(body, []byte(want)) {
		return nil, fmt.Errorf("want %s, got %s: %s", want, response.Status, body)
	}
	if !bytes.Contains(body, []byte(w.says)) {
		return nil, fmt.Errorf("the answer does not say %q: %s", w.says, body)
	}
	return body, nil
}

func (w webhook) round(ctx context.Context, client *http.Client, l load) (sample, error) {
	perClient := make([][]time.Duration, l.clients)
	var elapsed time.Duration
	used, err := usageDuring(w.pid, func() error {
		var next atomic.Int64
		group, ctx := errgroup.WithContext(ctx)
		start := time.Now()
		defer func() { elapsed = time.Since(start) }()
		for i := range perClient {
			group.Go(func() error {
				for more := true; more; more = time.Since(start) < l.duration {
					sent := time.Now()
					if _, err := w.ask(ctx, client, l.reviews[int(next.Add(1))%len(l.reviews)]); err != nil {
						return err
					}
					perClient[i] = append(perClient[i], time.Since(sent))
				}
				return nil
			})
		}
		return group.Wait()
	})
	if err != nil {
		return nil, err
	}
	latencies := slices.Concat(perClient...)
	slices.Sort(latencies)
	count := len(latencies)
	return sample{
		{"requests/s", float64(count) / elapsed.Seconds()},
		{"p50 ms", milliseconds(latencies[count/2])},
		{"p99 ms", milliseconds(latencies[count*99/100])},
		{"CPU µs/request", used.cpuSeconds * 1e6 / float64(count)},
		{"peak MiB", used.peakMiB},
	}, nil
}
