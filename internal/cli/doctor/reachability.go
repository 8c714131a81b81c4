package doctor

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// reachability sends a dry run through each webhook configuration. No NodePolicy can change either answer.
func (e examination) reachability(ctx context.Context) []Finding {
	const name = "nodegate-doctor"
	named := metav1.ObjectMeta{GenerateName: name + "-"}
	const bypassed = "Mend the webhook configurations, and look for a selector or match condition that was added to them"
	var findings []Finding

	monitor := &v1alpha1.NodeGroupMonitor{ObjectMeta: named}
	monitor.Spec.Source.Kind, monitor.Spec.Source.Name = v1alpha1.SourceAutoScalingGroup, name
	if err := e.api.Create(ctx, monitor, client.DryRunAll); err != nil {
		findings = append(findings, e.failedDryRun(err))
	} else if monitor.Spec.Thresholds.ToleratedUnready == nil {
		findings = append(findings, problem("A dry run of a NodeGroupMonitor got no defaults, so the mutating webhook did not answer", bypassed))
	}

	policy := &v1alpha1.NodePolicy{ObjectMeta: named}
	policy.Spec.Modes = map[string]v1alpha1.Mode{"doctor.no-such-rule": v1alpha1.ModeWarn}
	if err := e.api.Create(ctx, policy, client.DryRunAll); err == nil {
		findings = append(findings, problem("A dry run of a bad NodePolicy was admitted, so the validating webhook did not answer", bypassed))
	} else if !strings.Contains(err.Error(), "(nodegate policy.") {
		findings = append(findings, e.failedDryRun(err))
	}
	// One fault usually fails both, in words that differ only in the webhook.
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return a.Fix == b.Fix && a.Fix != bypassed })
	return orElse(findings, ok("Through the API server, one dry run got its defaults and a bad one was denied"))
}

// failedDryRun reads the API server's words, which are all that it gives of a failed call.
func (e examination) failedDryRun(err error) Finding {
	text := err.Error()
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	if !says(v1alpha1.GroupVersion.Group+`": `) || !says("failed calling webhook") {
		return hindered("The dry run did not get as far as nodegate", err)
	}
	fix := "Read the manager's log: " + e.onPods("logs")
	switch {
	case says("x509:", "tls:", "root certificates"):
		fix = "Mend the CA bundle and the certificate, below. If both are ok, a replica still serves an old pair: restart it"
	case says(`service "`) && says("not found"):
		fix = "The Service is missing. " + reinstall
	case says("no endpoints available", "connection refused"):
		fix = "No replica is ready. See why: " + e.onPods("describe pods")
	// Not the bare word: each URL ends in ?timeout=.
	case says("deadline exceeded", " timeout", "timed out", "Timeout", "no route to host", "Address is not allowed"):
		fix = "Let the control plane reach the pods' webhook port, in security groups and network policies. " +
			"If it cannot reach pod addresses at all, as on EKS with an overlay network, run nodegate on the host network"
	}
	return problem(strings.TrimPrefix(text, "Internal error occurred: "), fix)
}
