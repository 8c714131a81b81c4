package topology

import topologyrules "github.com/nodegate/nodegate/internal/rules/topology"

// ForRules presents what ResolveTemplates returned to the rules of a class.
func ForRules(templates []Template) []topologyrules.NamedTemplate {
	named := make([]topologyrules.NamedTemplate, len(templates))
	for i, template := range templates {
		named[i] = topologyrules.NamedTemplate{Path: template.Path, Object: template.Object, Missing: template.Missing()}
		if template.Object == nil {
			named[i].Problem = template.Problem()
		}
	}
	return named
}
