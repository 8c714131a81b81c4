package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

//go:embed policy.yaml
var admissionPolicy string

const (
	// gateLabel sends a request to one contender, though all are installed.
	gateLabel  = "example.com/gate"
	policyGate = "ValidatingAdmissionPolicy"
	noGate     = "none"
	// storedForUpdates is small, because the manager looks up each stored class in AWS.
	storedForUpdates = 5
)

// apiServerCases send dry runs to the API server, which has the kinds' stock CRDs.
func apiServerCases() []benchCase {
	return byWrite("api-server", func(ctx context.Context, b *bench, w write, c *cluster, webhooks []webhook) error {
		gates, err := c.installGates(ctx, w.kind, webhooks)
		if err != nil {
			return err
		}
		timed := w.changes(b.generator(), b.requests()/10+storedForUpdates, storedForUpdates)
		probes := w.opposite().changes(b.generator(), probeCount, storedForUpdates)
		if err := c.storeOld(ctx, slices.Concat(timed, probes)); err != nil {
			return err
		}
		c.settle()
		for _, clients := range clientCounts {
			var (
				contenders []contender
				l          load
			)
			for _, gate := range gates {
				encode := func(c change) (request, error) { return c.dryRun(gate.name) }
				requests, errTimed := encodeAll(timed, encode)
				others, errProbes := encodeAll(probes, encode)
				if err := errors.Join(errTimed, errProbes); err != nil {
					return err
				}
				l = b.load(requests, others, clients)
				contenders = append(contenders, gate.under(l))
			}
			results, err := interleave(ctx, b.roundsOr(usualRounds), contenders)
			if err != nil {
				return err
			}
			if err := b.print(l.title(w.String()), withAddedLatency(results)); err != nil {
				return err
			}
		}
		return nil
	})
}

// withAddedLatency takes the median of the last contender, which has no admission, from everyone's in the same round.
func withAddedLatency(results []result) []result {
	bare := results[len(results)-1].values(figureP50)
	for _, r := range results {
		for round, p50 := range r.values(figureP50) {
			r.rounds[round] = append(r.rounds[round], figure{figureAdded, p50 - bare[round]})
		}
	}
	return results
}

// installGates puts each webhook behind the API server, then the policy, then nothing.
func (c *cluster) installGates(ctx context.Context, k kind, webhooks []webhook) ([]webhook, error) {
	errs := []error{c.narrowShippedWebhooks(ctx, webhooks[0].name)}
	for _, w := range webhooks[1:] {
		if !w.absent {
			errs = append(errs, c.Client.Create(ctx, c.configuration(k, w)))
		}
	}
	gates := slices.Clone(webhooks)
	if k.hasPeers() {
		gates, errs = append(gates, webhook{name: policyGate}), append(errs, c.store(ctx, admissionPolicy))
	}
	gates = append(gates, webhook{name: noGate, allowsAll: true})
	pid, errPID := childNamed("kube-apiserver")
	trust, errTLS := rest.TLSConfigFor(c.Config)
	for i := range gates {
		gates[i].url, gates[i].tls, gates[i].apiServer = strings.TrimSuffix(c.Config.Host, "/"), trust, pid
	}
	return gates, errors.Join(append(errs, errPID, errTLS)...)
}

// narrowShippedWebhooks changes nothing of nodegate's configurations but their object selectors.
func (c *cluster) narrowShippedWebhooks(ctx context.Context, gate string) (err error) {
	narrow := func(configuration client.Object, webhooks int) {
		for i := range webhooks {
			patch := fmt.Appendf(nil, `[{"op": "add", "path": "/webhooks/%d/objectSelector", "value": {"matchLabels": {%q: %q}}}]`, i, gateLabel, gate)
			err = errors.Join(err, c.Client.Patch(ctx, configuration, client.RawPatch(types.JSONPatchType, patch)))
		}
	}
	for _, configuration := range c.Env.WebhookInstallOptions.ValidatingWebhooks {
		narrow(configuration, len(configuration.Webhooks))
	}
	for _, configuration := range c.Env.WebhookInstallOptions.MutatingWebhooks {
		narrow(configuration, len(configuration.Webhooks))
	}
	return err
}

func (c *cluster) configuration(k kind, w webhook) client.Object {
	resource, _ := meta.UnsafeGuessKindToResource(k.gvk)
	name := strings.ToLower(w.name)
	return &admissionregistrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Webhooks: []admissionregistrationv1.ValidatingWebhook{{
			Name:           name + ".example.com",
			ClientConfig:   admissionregistrationv1.WebhookClientConfig{URL: &w.url, CABundle: c.Env.WebhookInstallOptions.LocalServingCAData},
			ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{gateLabel: w.name}},
			SideEffects:    new(admissionregistrationv1.SideEffectClassNone),
			Rules: []admissionregistrationv1.RuleWithOperations{{
				Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create, admissionregistrationv1.Update},
				Rule:       admissionregistrationv1.Rule{APIGroups: []string{resource.Group}, APIVersions: []string{resource.Version}, Resources: []string{resource.Resource}},
			}},
			AdmissionReviewVersions: []string{"v1"},
		}},
	}
}

// storeOld creates the objects that the changes update, and gives the changes their versions.
func (c *cluster) storeOld(ctx context.Context, changes []change) error {
	versions := map[string]string{}
	for _, update := range changes {
		if update.old == nil {
			continue
		}
		name := update.old.GetName()
		if versions[name] == "" {
			stored := update.old.DeepCopyObject().(client.Object)
			if err := c.Client.Create(ctx, stored); err != nil {
				return err
			}
			versions[name] = stored.GetResourceVersion()
		}
		update.object.SetResourceVersion(versions[name])
	}
	return nil
}

// dryRun is the change, labelled for one gate. A denial must name that gate, so that the schema's cannot pass for it.
func (c change) dryRun(gate string) (request, error) {
	object := c.object.DeepCopyObject().(client.Object)
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{gateLabel: gate}))
	resource, _ := meta.UnsafeGuessKindToResource(object.GetObjectKind().GroupVersionKind())
	method, url := http.MethodPost, path.Join("/apis", resource.Group, resource.Version)
	if namespace := object.GetNamespace(); namespace != "" {
		url = path.Join(url, "namespaces", namespace)
	}
	url = path.Join(url, resource.Resource)
	if c.old != nil {
		method, url = http.MethodPut, path.Join(url, object.GetName())
	}
	denial := map[string]string{"nodegate": "(nodegate ", "Gatekeeper": "gatekeeper.example.com", policyGate: policyGate}[gate]
	body, err := json.Marshal(object)
	return request{
		method: method, path: url + "?dryRun=All", body: body, faulty: c.faulty,
		allowed: answer{statuses: []int{http.StatusOK, http.StatusCreated}},
		denied:  answer{statuses: []int{http.StatusForbidden, http.StatusUnprocessableEntity}, holds: [][]byte{[]byte(denial)}},
	}, err
}
