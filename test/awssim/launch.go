package awssim

import "cmp"

// createFleet does not look for the template, so that an invented one passes.
func (*Server) createFleet(r Request) (any, *apiError) {
	const template = "LaunchTemplateConfigs.1.LaunchTemplateSpecification."
	reference := template + "LaunchTemplateId"
	if r.Params.Has(template + "LaunchTemplateName") {
		reference = template + "LaunchTemplateName"
	}
	return nil, dryRun(r, reference, template+"Version", "TargetCapacitySpecification.TotalTargetCapacity")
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
	if name := r.Params.Get("LaunchTemplate.LaunchTemplateName"); name != "" {
		return nil, cmp.Or(s.checkTemplateNames(name), dryRun(r, "MinCount", "MaxCount"))
	}
	return nil, dryRun(r, "ImageId", "MinCount", "MaxCount")
}

// noInstances lists nothing, since the simulator never launches.
func noInstances(set string) action {
	return func(*Server, Request) (any, *apiError) {
		var result describeResult
		result.Set.XMLName.Local = set
		return result, nil
	}
}

// dryRun answers a call that would change something, and refuses it unless it is a dry run.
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
