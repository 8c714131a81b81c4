package topology

import "k8s.io/apimachinery/pkg/util/validation/field"

// EachGroup visits the labels that the judged object gives its control plane and each worker.
// locate gives their path, and what identifies the group across an update.
func (in *Input) EachGroup(visit func(labels map[string]string, locate func() (path *field.Path, subject string))) {
	for s := range in.groups {
		visit(s.Labels, func() (*field.Path, string) { return s.metadataPath().Child("labels"), s.subject() })
	}
}
