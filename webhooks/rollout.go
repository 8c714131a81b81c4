package webhooks

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/topology"
	"github.com/nodegate/nodegate/internal/topology/desired"
	"github.com/nodegate/nodegate/internal/topology/rollout"
)

// +kubebuilder:webhook:name=topology.advise.nodegate.io,path=/advise-rollout,groups=cluster.x-k8s.io,versions=v1beta2,resources=clusters;clusterclasses,verbs=update,mutating=false,failurePolicy=ignore,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1
// +kubebuilder:webhook:name=template.advise.nodegate.io,path=/advise-rollout,groups=infrastructure.cluster.x-k8s.io;bootstrap.cluster.x-k8s.io;controlplane.cluster.x-k8s.io,versions=*,resources=*,verbs=update;delete,mutating=false,failurePolicy=ignore,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

const (
	// rolloutBudget leaves room, within timeoutSeconds, to answer with an upper bound.
	rolloutBudget = 3 * time.Second
	// Two children at their memory limit fit beside the manager in its container.
	rolloutChildren = 2
)

// adviser warns of rollouts, and never denies.
type adviser struct{ rollout.Predictor }

func adviseRollout(cache client.Reader) http.Handler {
	return &admission.Webhook{
		Handler: adviser{rollout.Predictor{Reader: cache, Renderer: desired.NewRenderer(rolloutChildren)}},
		// A recovered panic is answered with a denial. A dropped connection fails open.
		RecoverPanic: new(false),
	}
}

func (a adviser) Handle(ctx context.Context, req admission.Request) admission.Response {
	ctx, cancel := context.WithTimeout(ctx, rolloutBudget)
	defer cancel()
	var warnings []string
	edit := rollout.Edit{Before: &unstructured.Unstructured{}, After: &unstructured.Unstructured{}}
	switch {
	case edit.Before.UnmarshalJSON(req.OldObject.Raw) != nil:
	case req.Operation == admissionv1.Delete:
		if users, clusters := a.usersOf(ctx, edit.Before); clusters > 0 {
			warnings = append(warnings, users+". Without it, Cluster API stops reconciling "+impact.Plural(clusters, "Cluster")+", scaling included (nodegate)")
		} else if users != "" {
			warnings = append(warnings, users+". Without it, no Cluster can be built from the class (nodegate)")
		}
	case edit.After.UnmarshalJSON(req.Object.Raw) != nil:
	case req.Kind.Group == clusterv1.GroupVersion.Group:
		warnings = a.predict(ctx, edit)
	default:
		if users, clusters := a.usersOf(ctx, edit.Before); clusters > 0 {
			warnings = append(a.predict(ctx, edit), users+". Cluster API does not watch templates, so the edit reaches "+
				impact.Plural(clusters, "Cluster")+" at some later reconcile (nodegate)")
		}
	}
	response := admission.Allowed("").WithWarnings(withinBudget(warnings)...)
	noteAnswer(ctx, &response.AdmissionResponse, nil)
	return response
}

// usersOf names the classes that use a template, and counts their Clusters. It finds none while the cache is empty.
func (a adviser) usersOf(ctx context.Context, template *unstructured.Unstructured) (users string, clusters int) {
	classes, _ := topology.ClassesUsing(ctx, a.Reader, template)
	var names []string
	for _, class := range classes {
		if class.DeletionTimestamp.IsZero() {
			using, _ := topology.ClustersOf(ctx, a.Reader, client.ObjectKeyFromObject(class))
			names, clusters = append(names, class.Name), clusters+len(using)
		}
	}
	if len(names) == 0 {
		return "", 0
	}
	users = "this template is used by ClusterClass " + rules.Quote(slices.Min(names))
	if len(names) > 1 {
		users += fmt.Sprintf(" and %d more", len(names)-1)
	}
	return users, clusters
}

func (a adviser) predict(ctx context.Context, edit rollout.Edit) []string {
	predictions, err := a.Predict(ctx, []rollout.Edit{edit}, time.Now())
	if err != nil {
		return []string{"this change may replace machines, and the Clusters are not listed yet. See `nodegate plan` (nodegate)"}
	}
	var changes []impact.Change
	var faults []string
	for _, prediction := range predictions {
		changes = append(changes, prediction.Changes...)
		for _, key := range prediction.BadKeys {
			f := key.Finding()
			faults = append(faults, "Cluster "+rules.Quote(prediction.Cluster.String())+": "+f.Message()+" (nodegate "+f.Rule+")")
		}
	}
	return append(impact.TopologyWarnings(changes), faults...)
}
