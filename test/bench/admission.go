package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/nodegate/nodegate/test/controlplane"
)

var clientCounts = []int{1, 16}

// admissionCases call the webhooks directly over TLS, as the API server would.
func admissionCases() []benchCase {
	return byWrite("admission", func(ctx context.Context, b *bench, w write, _ *cluster, webhooks []webhook) error {
		timed, err := reviews(w.changes(b.generator(), b.requests(), b.requests()))
		if err != nil {
			return err
		}
		probes, err := reviews(w.opposite().changes(b.generator(), probeCount, probeCount))
		for i := 0; i < len(clientCounts) && err == nil; i++ {
			err = b.compareWebhooks(ctx, w.String(), b.load(timed, probes, clientCounts[i]), webhooks...)
		}
		return err
	})
}

// byWrite makes a case of each write, with nodegate, Gatekeeper if it has rules for the kind, and the no-op serving.
func byWrite(suite string, run func(context.Context, *bench, write, *cluster, []webhook) error) (cases []benchCase) {
	for _, w := range writes {
		cases = append(cases, benchCase{suite + "/" + w.name(), func(ctx context.Context, b *bench) error {
			return withCluster(w.kind.cluster(), func(c *cluster) error {
				return b.withManager(ctx, c, func(pid int) error {
					if err := w.kind.prepare(ctx, c); err != nil {
						return err
					}
					nodegate := c.nodegateWebhook("nodegate", w.kind.gvk, pid)
					return withNoop(ctx, c, func(noop webhook) error {
						if !w.kind.hasPeers() {
							return run(ctx, b, w, c, []webhook{nodegate, noop})
						}
						return b.withGatekeeper(ctx, c, func(gatekeeper webhook) error {
							return run(ctx, b, w, c, []webhook{nodegate, gatekeeper, noop})
						})
					})
				})
			})
		}})
	}
	return cases
}

const probeCount = 20

func (b *bench) requests() int { return sized(b, 2000, 40) }

func (b *bench) load(timed, probes []request, clients int) load {
	return load{requests: timed, probes: probes, clients: clients, duration: sized(b, time.Second, 200*time.Millisecond)}
}

func (b *bench) compareWebhooks(ctx context.Context, title string, l load, webhooks ...webhook) error {
	var contenders []contender
	for _, w := range webhooks {
		contenders = append(contenders, w.under(l))
	}
	return b.compare(ctx, l.title(title), usualRounds, contenders...)
}

func (c *cluster) nodegateWebhook(name string, kind schema.GroupVersionKind, pid int) webhook {
	url := fmt.Sprintf("https://127.0.0.1:%d/validate-%s-%s-%s", c.Env.WebhookInstallOptions.LocalServingPort,
		strings.ReplaceAll(kind.Group, ".", "-"), kind.Version, strings.ToLower(kind.Kind))
	return webhook{name: name, url: url, pid: pid, tls: c.webhookTrust()}
}

func (c *cluster) webhookTrust() *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.Env.WebhookInstallOptions.LocalServingCAData)
	return &tls.Config{RootCAs: roots}
}

// withNoop serves the no-op webhook from a process of its own, with nodegate's certificate.
func withNoop(ctx context.Context, c *cluster, use func(webhook) error) error {
	address, health, err := twoAddresses()
	if err != nil {
		return err
	}
	cmd := exec.Command(controlplane.Path("bin", "noop"),
		"-address="+address, "-health-address="+health, "-cert-path="+c.Env.WebhookInstallOptions.LocalServingCertDir)
	return c.withServer(ctx, "the no-op", cmd, health, func(pid int) error {
		return use(webhook{name: "no-op", url: "https://" + address, pid: pid, tls: c.webhookTrust(), allowsAll: true})
	})
}
