package awssim

import "slices"

// LaunchTemplate is a launch template, without its data.
type LaunchTemplate struct {
	// Name gives the template the id ID("lt", Name).
	Name string
	Tags map[string]string
}

// PutLaunchTemplate adds templates, or replaces those of the same name.
func (s *Server) PutLaunchTemplate(templates ...LaunchTemplate) {
	s.update(func() {
		for _, t := range templates {
			s.putTemplate(t)
		}
	})
}

// AllowTemplateWrites lets callers create and delete launch templates, as Karpenter's launch check does.
// Until then those calls, like any other that would change the account, pass only as dry runs.
func (s *Server) AllowTemplateWrites() {
	s.update(func() { s.templateWrites = true })
}

func (s *Server) putTemplate(t LaunchTemplate) launchTemplateXML {
	item := launchTemplateXML{ID("lt", t.Name), t.Name, tagsXML(t.Tags)}
	s.launchTemplates.put(item.ID, t, t.Tags, item)
	return item
}

type launchTemplateXML struct {
	ID   string   `xml:"launchTemplateId"`
	Name string   `xml:"launchTemplateName"`
	Tags []tagXML `xml:"tagSet>item"`
}

var launchTemplateDescriber = describer[LaunchTemplate]{
	set: "launchTemplates", pageSizes: pageSizes{1, 200},
	idList: "LaunchTemplateId", idPrefix: "lt",
	notFound: "InvalidLaunchTemplateId.NotFound", malformed: "InvalidLaunchTemplateId.Malformed",
	attributes: attributes[LaunchTemplate]{"launch-template-name": func(t *LaunchTemplate) string { return t.Name }},
}

func (s *Server) describeLaunchTemplates(r Request) (any, *apiError) {
	names := r.List("LaunchTemplateName")
	if err := s.checkTemplateNames(names...); err != nil {
		return nil, err
	}
	return launchTemplateDescriber.describe(&s.launchTemplates, r, s.paging, func(t *row[LaunchTemplate]) bool {
		return len(names) == 0 || slices.Contains(names, t.resource.Name)
	})
}

func (s *Server) checkTemplateNames(names ...string) *apiError {
	for _, name := range names {
		if s.launchTemplates.get(ID("lt", name)) == nil {
			return badRequest("InvalidLaunchTemplateName.NotFoundException", "The launch template %s does not exist.", name)
		}
	}
	return nil
}

// createLaunchTemplate keeps only the name.
func (s *Server) createLaunchTemplate(r Request) (any, *apiError) {
	name := r.Params.Get("LaunchTemplateName")
	if !s.templateWrites || r.flag("DryRun") || name == "" {
		return nil, dryRun(r, "LaunchTemplateName", "LaunchTemplateData.ImageId")
	}
	if s.checkTemplateNames(name) == nil {
		return nil, badRequest("InvalidLaunchTemplateName.AlreadyExistsException", "The launch template %s exists.", name)
	}
	return struct {
		Template launchTemplateXML `xml:"launchTemplate"`
	}{s.putTemplate(LaunchTemplate{Name: name})}, nil
}

func (s *Server) deleteLaunchTemplate(r Request) (any, *apiError) {
	if !s.templateWrites || r.flag("DryRun") {
		return nil, dryRun(r, "LaunchTemplateId")
	}
	id := r.Params.Get("LaunchTemplateId")
	if err := launchTemplateDescriber.checkIDs(&s.launchTemplates, id); err != nil {
		return nil, err
	}
	s.launchTemplates.remove([]string{id})
	return struct{}{}, nil
}
