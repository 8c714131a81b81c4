package check

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/rules"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology"
	"github.com/nodegate/nodegate/internal/topology/desired"
)

var providerGroups = []string{
	clusterv1.GroupVersionInfrastructure.Group, clusterv1.GroupVersionBootstrap.Group, clusterv1.GroupVersionControlPlane.Group,
}

func isTemplate(kind runtimeschema.GroupVersionKind) bool {
	return strings.HasSuffix(kind.Kind, clusterv1.TemplateSuffix) && slices.Contains(providerGroups, kind.Group)
}

func examineTemplate(o *Options, document *manifest.Document) (examined, error) {
	template := &unstructured.Unstructured{}
	if template.UnmarshalJSON(document.JSON()) != nil {
		return examined{}, errors.New("the template holds a number that is out of range")
	}
	return examined{topology: &topologyObject{subject{Options: o, document: document}, template, topologyrules.Input{Template: template}}}, nil
}

// templatesNear reads the templates of the input that are nearest to a class's file.
type templatesNear struct {
	client.Reader
	objects objectIndex
	file    string
}

func (t templatesNear) Get(_ context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	into := object.(*unstructured.Unstructured)
	found := t.objects.find(into.GetKind(), key, t.file)
	if found == nil || found.input.Template == nil || found.input.Template.GetAPIVersion() != into.GetAPIVersion() {
		return errors.New("it is not in the input")
	}
	into.Object = found.input.Template.Object
	return nil
}

// templates is where a class's templates are looked for.
func (t *topologyObject) templates(objects objectIndex) client.Reader {
	if t.storedIn != nil {
		return t.storedIn
	}
	return templatesNear{objects: objects, file: t.document.File}
}

// namedTemplates are judged with their class. Templates in files get results of
// their own, which leaves those that are absent: they may exist elsewhere, so they are not checked.
func (t *topologyObject) namedTemplates(ctx context.Context, objects objectIndex) []topologyrules.NamedTemplate {
	templates := topology.ResolveTemplates(ctx, t.templates(objects), t.input.Class)
	if t.storedIn != nil {
		return topology.ForRules(templates)
	}
	var absent []topologyrules.NamedTemplate
	for _, t := range templates {
		if t.Err != nil {
			absent = append(absent, topologyrules.NamedTemplate{Path: t.Path, Problem: "template " + rules.Quote(t.Kind+"/"+t.Name) + " is not in the input"})
		}
	}
	return absent
}

// renderPatches costs a child process, so it is for the Clusters whose class computes metadata in a patch.
func renderPatches(ctx context.Context, objects objectIndex, users map[*topologyObject][]*topologyObject) {
	var jobs []*desired.Job
	var waiting []*topologyObject
	for class, clusters := range users {
		if !topologyrules.NeedsRendering(class.input.Class) {
			continue
		}
		blueprint, err := topology.ResolveBlueprint(ctx, class.templates(objects), class.input.Class)
		for _, cluster := range clusters {
			if err != nil {
				cluster.input.Rendered = &topologyrules.Rendered{
					Problem: "Every template of ClusterClass " + rules.Quote(class.object.GetName()) + " is needed to check the metadata that its patches write",
				}
				continue
			}
			jobs = append(jobs, &desired.Job{After: desired.Source{Cluster: cluster.input.Cluster, Blueprint: blueprint}})
			waiting = append(waiting, cluster)
		}
	}
	const maxChildren = 4
	for i, answer := range desired.NewRenderer(min(runtime.GOMAXPROCS(0), maxChildren)).Run(ctx, jobs) {
		waiting[i].input.Rendered = &topologyrules.Rendered{BadKeys: answer.BadKeys, Problem: answer.Problem}
	}
}
