package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/nodegate/nodegate/test/controlplane"
)

type admissionCase struct {
	size           shape
	update, faulty bool
	clients        int
}

var admissionCases = []admissionCase{
	{size: typical, clients: 1},
	{size: typical, clients: 16},
	{size: typical, clients: 16, faulty: true},
	{size: typical, clients: 16, update: true},
	{size: large, clients: 1},
	{size: large, clients: 16},
}

// admissionSuite calls the webhooks directly over TLS, as the API server would.
func admissionSuite(ctx context.Context, b *bench) error {
	return withCluster(func(c *cluster) error {
		return b.withManager(ctx, c, func(pid int) error {
			return withNoop(ctx, c, func(noop webhook) error {
				for _, test := range admissionCases {
					if err := test.run(ctx, b, c.nodeClassWebhook("nodegate", pid), noop); err != nil {
						return err
					}
				}
				return nil
			})
		})
	})
}

func (a admissionCase) run(ctx context.Context, b *bench, webhooks ...webhook) error {
	reviews, err := b.reviews(a.change)
	if err != nil {
		return err
	}
	operation, verdict := "create", "allowed"
	if a.update {
		operation = "update"
	}
	if a.faulty {
		verdict = "denied"
	}
	title := fmt.Sprintf("EC2NodeClass, %s, %s, %s", a.size.name, operation, verdict)
	return b.compareWebhooks(ctx, title, reviews, a.clients, webhooks...)
}

func (a admissionCase) change(g generator, index int) change {
	class := g.class(index, a.size)
	c := change{object: class, faulty: a.faulty}
	if a.update {
		c.old = class.DeepCopy()
		class.Spec.DetailedMonitoring = new(true)
	}
	if a.faulty {
		g.spoil(class)
	}
	return c
}

func (b *bench) compareWebhooks(ctx context.Context, title string, reviews []review, clients int, webhooks ...webhook) error {
	l := load{reviews: reviews, clients: clients, duration: sized(b, 2*time.Second, 300*time.Millisecond)}
	var contenders []contender
	for _, w := range webhooks {
		contenders = append(contenders, w.under(l))
	}
	return b.compare(ctx, fmt.Sprintf("%s; request: %.1f KB; clients: %d", title, float64(len(reviews[0].body))/1000, clients), contenders...)
}

func (c *cluster) nodeClassWebhook(name string, pid int) webhook {
	port := c.Env.WebhookInstallOptions.LocalServingPort
	url := fmt.Sprintf("https://127.0.0.1:%d/validate-karpenter-k8s-aws-v1-ec2nodeclass", port)
	return webhook{name: name, url: url, pid: pid, tls: c.webhookTrust()}
}

func (c *cluster) webhookTrust() *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.Env.WebhookInstallOptions.LocalServingCAData)
	return &tls.Config{RootCAs: roots}
}

// withNoop serves the no-op webhook from a process of its own, with nodegate's certificate.
func withNoop(ctx context.Context, c *cluster, use func(webhook) error) error {
	address, err := controlplane.FreeAddress()
	if err != nil {
		return err
	}
	health, err := controlplane.FreeAddress()
	if err != nil {
		return err
	}
	cmd := exec.Command(controlplane.Path("bin", "noop"),
		"-address="+address, "-health-address="+health, "-cert-path="+c.Env.WebhookInstallOptions.LocalServingCertDir)
	process, err := controlplane.StartProcess(ctx, cmd, "http://"+health)
	if err != nil {
		return err
	}
	noop := webhook{name: "no-op", url: "https://" + address, pid: process.Process.Pid, tls: c.webhookTrust(), allowsAll: true}
	return errors.Join(use(noop), process.Stop())
}
