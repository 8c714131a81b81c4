package doctor

import (
	"context"
	"crypto/tls"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/certs"
)

// certManagerMark is on each Secret that cert-manager writes.
const certManagerMark = "cert-manager.io/certificate-name"

// certificate also returns the pair, if it can be served.
func (e examination) certificate(ctx context.Context) (pair *tls.Certificate, findings []Finding) {
	key, secret := client.ObjectKey{Namespace: e.Namespace, Name: e.Secret}, &corev1.Secret{}
	subject := "Secret " + key.String()
	err := e.api.Get(ctx, key, secret)
	switch {
	case apierrors.IsNotFound(err):
		findings = append(findings, problem(subject+" does not exist", "cert-manager writes it once its Certificate is ready. For a Secret of your own, pass --secret"))
	case err != nil:
		findings = append(findings, unread(subject, err))
		// Without cert-manager, the Secret may well be the user's own.
		if !e.serves(schema.GroupKind{Group: "cert-manager.io", Kind: "Certificate"}) {
			return nil, findings
		}
	default:
		var fault *certs.Problem
		if pair, fault = certs.Parse(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey], e.now); fault != nil {
			pair, findings = nil, append(findings, problem(subject+": "+fault.Cause, fault.Fix))
		} else {
			findings = append(findings, e.expiry(subject, pair))
		}
		if key.Name = secret.Annotations[certManagerMark]; key.Name == "" {
			return pair, findings
		}
	}
	switch fault, err := certs.Explain(ctx, e.api, key); {
	case err != nil:
		findings = append(findings, unread("Certificate "+key.String(), err))
	case fault != nil:
		findings = append(findings, problem(fault.Cause, fault.Fix))
	}
	return pair, findings
}

func (e examination) serves(kind schema.GroupKind) bool {
	_, err := e.api.RESTMapper().RESTMapping(kind)
	return !meta.IsNoMatchError(err)
}

// expiry warns with a sixth of the lifetime left. cert-manager renews with a third.
func (e examination) expiry(subject string, pair *tls.Certificate) Finding {
	leaf := pair.Leaf
	until := leaf.NotAfter.UTC().Format(time.RFC3339)
	if leaf.NotAfter.Sub(e.now) < leaf.NotAfter.Sub(leaf.NotBefore)/6 {
		return warning(subject+" expires at "+until+", and is overdue for renewal", "Renew it, or check that cert-manager is running")
	}
	return ok(subject + " is valid until " + until)
}

func (e examination) trust(hooks []webhook, pair *tls.Certificate) []Finding {
	if len(hooks) == 0 || pair == nil {
		return []Finding{notChecked("It needs the webhook configurations and a valid certificate")}
	}
	var faults []certs.Problem
	affected := map[certs.Problem][]string{}
	for _, hook := range hooks {
		if fault := certs.CheckTrust(pair, hook.ClientConfig.CABundle, hook.host(), e.now); fault != nil {
			if !slices.Contains(faults, *fault) {
				faults = append(faults, *fault)
			}
			affected[*fault] = append(affected[*fault], hook.Name)
		}
	}
	var findings []Finding
	for _, fault := range faults {
		findings = append(findings, problem(fault.Cause+" ("+some(affected[fault])+")", fault.Fix))
	}
	return orElse(findings, ok("Every webhook trusts the certificate, under the name that it is called by"))
}
