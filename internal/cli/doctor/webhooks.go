package doctor

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/config"
)

// webhook is what the validating and the mutating kind share.
type webhook struct {
	Name          string                          `json:"name"`
	ClientConfig  admissionv1.WebhookClientConfig `json:"clientConfig"`
	FailurePolicy *admissionv1.FailurePolicyType  `json:"failurePolicy"`
}

// host is the name that the API server expects in the certificate.
func (w webhook) host() string {
	if service := w.ClientConfig.Service; service != nil {
		return service.Name + "." + service.Namespace + ".svc"
	}
	address, err := url.Parse(ptr.Deref(w.ClientConfig.URL, ""))
	runtime.Must(err) // The API server stores no other.
	return address.Hostname()
}

func shippedWebhooks() []webhook {
	var all []webhook
	for document := range strings.SplitSeq(config.Webhooks, "\n---\n") {
		var configuration struct {
			Webhooks []webhook `json:"webhooks"`
		}
		runtime.Must(yaml.Unmarshal([]byte(document), &configuration))
		all = append(all, configuration.Webhooks...)
	}
	return all
}

// installedWebhooks goes by the webhooks' own names, which no installer prefixes.
func (e examination) installedWebhooks(ctx context.Context) ([]webhook, error) {
	var (
		mutating   admissionv1.MutatingWebhookConfigurationList
		validating admissionv1.ValidatingWebhookConfigurationList
		all        []webhook
	)
	if err := e.api.List(ctx, &mutating); err != nil {
		return nil, err
	}
	if err := e.api.List(ctx, &validating); err != nil {
		return nil, err
	}
	for _, configuration := range mutating.Items {
		for _, w := range configuration.Webhooks {
			all = append(all, webhook{w.Name, w.ClientConfig, w.FailurePolicy})
		}
	}
	for _, configuration := range validating.Items {
		for _, w := range configuration.Webhooks {
			all = append(all, webhook{w.Name, w.ClientConfig, w.FailurePolicy})
		}
	}
	return slices.DeleteFunc(all, func(w webhook) bool { return !strings.HasSuffix(w.Name, "."+v1alpha1.GroupVersion.Group) }), nil
}

func configuration(installed []webhook) []Finding {
	var missing, repeated, open []string
	shipped := shippedWebhooks()
	for _, want := range shipped {
		switch got := slices.DeleteFunc(slices.Clone(installed), func(w webhook) bool { return w.Name != want.Name }); {
		case len(got) == 0:
			missing = append(missing, want.Name)
		case len(got) > 1:
			repeated = append(repeated, want.Name)
		case *got[0].FailurePolicy == admissionv1.Ignore && *want.FailurePolicy == admissionv1.Fail:
			open = append(open, want.Name)
		}
	}
	var findings []Finding
	if len(missing) > 0 {
		findings = append(findings, problem("Not registered: "+some(missing), reinstall))
	}
	if len(repeated) > 0 {
		findings = append(findings, problem("Registered more than once: "+some(repeated),
			"Delete the webhook configurations that another installation left behind"))
	}
	if len(open) > 0 {
		findings = append(findings, warning("These admit anything while nodegate is down: "+some(open), "Set their failurePolicy back to Fail"))
	}
	return orElse(findings, ok(fmt.Sprintf("All %d are registered", len(shipped))))
}
