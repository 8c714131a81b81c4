package awssim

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
			id := ID("lt", t.Name)
			s.launchTemplates.put(id, t, t.Tags, launchTemplateXML{id, t.Name, tagsXML(t.Tags)})
		}
	})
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
	return launchTemplateDescriber.describe(&s.launchTemplates, r, s.paging)
}

func (*Server) createLaunchTemplate(r Request) (any, *apiError) {
	return nil, dryRun(r, "LaunchTemplateName", "LaunchTemplateData.ImageId")
}

// createFleet does not look for the template, so that an invented one passes.
func (*Server) createFleet(r Request) (any, *apiError) {
	const template = "LaunchTemplateConfigs.1.LaunchTemplateSpecification."
	return nil, dryRun(r, template+"LaunchTemplateId", template+"Version", "TargetCapacitySpecification.TotalTargetCapacity")
}

func (s *Server) runInstances(r Request) (any, *apiError) {
	if !r.Params.Has("SubnetId") && !r.Params.Has("NetworkInterface.1.SubnetId") {
		return nil, errNoDefaultVPC
	}
	if profile := r.Params.Get("IamInstanceProfile.Name"); profile != "" {
		if _, ok := s.profiles[iamKey(profile)]; !ok {
			return nil, badRequest("InvalidParameterValue",
				"Value (%s) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name", profile)
		}
	}
	return nil, dryRun(r, "ImageId", "MinCount", "MaxCount")
}

// dryRun answers a call that would make something. The simulator never does.
func dryRun(r Request, required ...string) *apiError {
	for _, parameter := range required {
		if r.Params.Get(parameter) == "" {
			return badRequest("MissingParameter", "The request must contain the parameter %s", parameter)
		}
	}
	if !r.flag("DryRun") {
		return badRequest("UnsupportedOperation", "awssim simulates %s only as a dry run", r.Action)
	}
	return errDryRun
}
