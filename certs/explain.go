package certs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/condition"
)

const (
	// renewalGrace keeps a renewal that is under way from counting as a fault.
	renewalGrace = 10 * time.Minute
	// longestChain ends the search among CAs that issue each other.
	longestChain    = 4
	maxMessageBytes = 400

	runCertManager = "see that cert-manager's controller is running, and read its log"
	reapply        = "apply nodegate's manifests or chart again"
)

// Explain returns nil for a cert-manager Certificate that is ready and not overdue for renewal.
// Otherwise it follows the Issuer, its CA and the request to the first cause.
func Explain(ctx context.Context, reader client.Reader, key client.ObjectKey) (*Problem, error) {
	certificate, err := get(ctx, reader, "Certificate", key)
	switch {
	case meta.IsNoMatchError(err):
		return &Problem{"cert-manager is not installed", "install cert-manager, then " + reapply}, nil
	case apierrors.IsNotFound(err):
		return &Problem{fmt.Sprintf("Certificate %q does not exist", key), reapply}, nil
	case err != nil:
		return nil, fmt.Errorf("reading Certificate %q: %w", key, err)
	}
	return explain(ctx, reader, certificate, longestChain)
}

func explain(ctx context.Context, reader client.Reader, certificate *resource, depth int) (*Problem, error) {
	subject := fmt.Sprintf("Certificate %q", client.ObjectKey{Namespace: certificate.Namespace, Name: certificate.Name})
	ready := meta.FindStatusCondition(certificate.Status.Conditions, "Ready")
	issuing := meta.FindStatusCondition(certificate.Status.Conditions, "Issuing")
	failed, renewal := issuing != nil && issuing.Status == metav1.ConditionFalse, certificate.Status.RenewalTime
	switch {
	case ready == nil:
		return &Problem{subject + " has no status", runCertManager}, nil
	case ready.Status != metav1.ConditionTrue:
		subject += " is not ready"
	case failed:
		subject += " could not be renewed"
	case renewal != nil && time.Since(renewal.Time) > renewalGrace:
		subject += " was due for renewal at " + renewal.UTC().Format(time.RFC3339)
	default:
		return nil, nil
	}

	cause, err := explainIssuer(ctx, reader, certificate, depth)
	if err == nil && cause == nil {
		cause, err = explainRequest(ctx, reader, certificate)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s, and its cause cannot be read: %w", subject, err)
	case cause != nil:
		return &Problem{subject + ": " + cause.Cause, cause.Fix}, nil
	case failed:
		return &Problem{subject + said(issuing), "mend that, then run cmctl renew, or wait for cert-manager to try again"}, nil
	case ready.Status != metav1.ConditionTrue:
		subject += said(ready)
	}
	return &Problem{subject, runCertManager}, nil
}

// explainIssuer leaves issuers of other kinds to the request, which quotes them.
func explainIssuer(ctx context.Context, reader client.Reader, certificate *resource, depth int) (*Problem, error) {
	ref := certificate.Spec.IssuerRef
	if cmp.Or(ref.Group, certManager.Group) != certManager.Group || cmp.Or(ref.Kind, "Issuer") != "Issuer" {
		return nil, nil
	}
	subject := fmt.Sprintf("Issuer %q", ref.Name)
	issuer, err := get(ctx, reader, "Issuer", client.ObjectKey{Namespace: certificate.Namespace, Name: ref.Name})
	if apierrors.IsNotFound(err) {
		return &Problem{subject + " does not exist", reapply}, nil
	} else if err != nil {
		return nil, err
	}
	ready := meta.FindStatusCondition(issuer.Status.Conditions, "Ready")
	if ready == nil {
		return &Problem{subject + " has no status", runCertManager}, nil
	} else if ready.Status == metav1.ConditionTrue {
		return nil, nil
	}

	certificates, err := list(ctx, reader, "Certificate", certificate.Namespace)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(certificates, func(c *resource) bool { return c.Spec.SecretName == issuer.Spec.CA.SecretName }); i >= 0 && depth > 0 {
		if problem, err := explain(ctx, reader, certificates[i], depth-1); problem != nil || err != nil {
			return problem, err
		}
	}
	return &Problem{subject + " is not ready" + said(ready), "mend the Issuer, or " + reapply}, nil
}

func explainRequest(ctx context.Context, reader client.Reader, certificate *resource) (*Problem, error) {
	requests, err := list(ctx, reader, "CertificateRequest", certificate.Namespace)
	requests = slices.DeleteFunc(requests, func(r *resource) bool { return !metav1.IsControlledBy(r, certificate) })
	if len(requests) == 0 {
		return nil, err
	}
	latest := slices.MaxFunc(requests, func(a, b *resource) int { return cmp.Compare(revision(a), revision(b)) })
	subject, conditions := fmt.Sprintf("CertificateRequest %q", latest.Name), latest.Status.Conditions
	const approve = "let cert-manager's approver, or a CertificateRequestPolicy, approve it"
	switch ready := meta.FindStatusCondition(conditions, "Ready"); {
	case meta.IsStatusConditionTrue(conditions, "Denied"):
		return &Problem{subject + " was denied" + said(meta.FindStatusCondition(conditions, "Denied")), approve + ", then run cmctl renew"}, nil
	case !meta.IsStatusConditionTrue(conditions, "Approved"):
		return &Problem{subject + " is not approved", approve}, nil
	case ready == nil:
		return &Problem{subject + " has no answer", "see that the controller of its issuer is running"}, nil
	case ready.Status != metav1.ConditionTrue:
		return &Problem{subject + " is not signed" + said(ready), "mend its issuer"}, nil
	}
	return nil, nil
}

// revision is 0 for a request without one, which cert-manager discards.
func revision(request *resource) int {
	number, _ := strconv.Atoi(request.Annotations["cert-manager.io/certificate-revision"])
	return number
}

// said quotes at more length than rules.Quote, since cert-manager puts the cause last.
func said(c *metav1.Condition) string {
	return ": " + strconv.Quote(condition.Clip(c.Message, maxMessageBytes))
}
