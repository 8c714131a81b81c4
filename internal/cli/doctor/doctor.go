// Package doctor checks an installation of nodegate from the outside. It writes nothing.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DefaultNamespace is where the shipped manifests put the manager.
const DefaultNamespace = "nodegate-system"

const reinstall = "Apply this version's manifests again, or upgrade the Helm release"

// Options say where the installation is.
type Options struct {
	// Namespace is found from the webhooks if it is empty.
	Namespace string
	Secret    string
}

type examination struct {
	Options
	api client.Client
	now time.Time
}

// Examine runs every check. It fails only if the cluster cannot be asked at all.
func Examine(ctx context.Context, api client.Client, opts Options, now time.Time) (Report, error) {
	if _, err := api.RESTMapper().RESTMapping(schema.GroupKind{Kind: "Secret"}, "v1"); err != nil {
		return Report{}, fmt.Errorf("reaching the cluster: %w", err)
	}
	e := examination{opts, api, now}
	hooks, hooksErr := e.installedWebhooks(ctx)
	for _, hook := range hooks {
		if service := hook.ClientConfig.Service; service != nil {
			e.Namespace = cmp.Or(e.Namespace, service.Namespace)
		}
	}
	e.Namespace = cmp.Or(e.Namespace, DefaultNamespace)
	pair, certificate := e.certificate(ctx)

	configured := configuration(hooks)
	if hooksErr != nil {
		configured = []Finding{unread("the webhook configurations", hooksErr)}
	}
	return Report{Findings: slices.Concat(
		under("crds", e.crds(ctx)),
		under("webhooks", configured),
		under("reachability", e.reachability(ctx)),
		under("ca-bundle", e.trust(hooks, pair)),
		under("certificate", certificate),
		under("controllers", []Finding{e.leader(ctx)}),
		under("iam", e.permissions(ctx)),
	)}, nil
}

func unread(what string, err error) Finding { return hindered("Cannot read "+what, err) }

// hindered is for a failure of doctor's own request, which says nothing of the installation.
func hindered(message string, err error) Finding {
	finding := notChecked(message + ": " + err.Error())
	switch {
	case apierrors.IsForbidden(err):
		finding.Fix = "Run doctor as someone who may"
	case meta.IsNoMatchError(err):
		finding.Fix = "Mend the CRDs first"
	}
	return finding
}
