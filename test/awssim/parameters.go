package awssim

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxParameterNames      = 10
	maxParameterNameLength = 2048
)

// Parameter is one version of an SSM parameter.
type Parameter struct {
	Name  string
	Value string
	// Type defaults to "String". A "SecureString" is served as ciphertext without WithDecryption.
	Type string
	// OwnerID defaults to AccountID. Another account's parameter is a shared one,
	// found only by its ARN. Public parameters, under /aws/service/, have no owner.
	OwnerID string
	// Labels move to this version.
	Labels []string
}

// ARN names the parameter from any account.
func (p Parameter) ARN() string {
	owner := cmp.Or(p.OwnerID, AccountID)
	if strings.HasPrefix(p.Name, "/aws/service/") {
		owner = ""
	}
	return "arn:aws:ssm:" + Region + ":" + owner + ":parameter/" + strings.TrimPrefix(p.Name, "/")
}

type parameterVersion struct {
	Parameter
	modified int64
}

// PutParameter adds a version to each parameter, starting at version 1.
func (s *Server) PutParameter(parameters ...Parameter) {
	now := s.now().Unix()
	s.update(func() {
		for _, p := range parameters {
			p.Labels = slices.Clone(p.Labels)
			s.parameters[p.ARN()] = append(s.parameters[p.ARN()], parameterVersion{p, now})
		}
	})
}

// RemoveParameter deletes every version of parameters given by name or ARN.
func (s *Server) RemoveParameter(names ...string) {
	s.update(func() {
		for _, name := range names {
			delete(s.parameters, parameterARN(name))
		}
	})
}

func parameterARN(nameOrARN string) string {
	if strings.HasPrefix(nameOrARN, "arn:") {
		return nameOrARN
	}
	return Parameter{Name: nameOrARN}.ARN()
}

type parameterJSON struct {
	ARN              string
	Name             string
	Selector         string `json:",omitempty"`
	Type             string
	DataType         string
	Value            string
	Version          int
	LastModifiedDate int64
}

// parameterReference captures the name or ARN, an ARN's region, and the selector with its colon.
var parameterReference = regexp.MustCompile(`^((?:arn:aws[a-z-]*:ssm:([a-z0-9-]+):(?:\d{12})?:parameter)?[\w./-]+)(:[\w.-]+)?$`)

const validationException = "ValidationException"

func (s *Server) findParameter(reference string, decrypt bool) (parameterJSON, *apiError) {
	parts := parameterReference.FindStringSubmatch(strings.Trim(reference, " "))
	if parts == nil || len(reference) > maxParameterNameLength {
		return parameterJSON{}, badRequest(validationException,
			"Parameter name %q is not valid: use letters, numbers and the symbols .-_/", reference)
	}
	name, region, selector := parts[1], parts[2], parts[3]
	if region != "" && region != Region {
		return parameterJSON{}, badRequest(validationException, "Incorrect region in: %s", reference)
	}
	versions := s.parameters[parameterARN(name)]
	unrootedPath := region == "" && strings.Contains(name, "/") && !strings.HasPrefix(name, "/")
	if len(versions) == 0 || unrootedPath {
		return parameterJSON{}, badRequest("ParameterNotFound", "")
	}
	number := selectVersion(versions, strings.TrimPrefix(selector, ":"))
	if number < 1 || number > len(versions) {
		return parameterJSON{}, badRequest("ParameterVersionNotFound", "Could not find version %s of %s.", selector[1:], name)
	}
	p := versions[number-1]
	found := parameterJSON{
		ARN: p.ARN(), Name: p.Name, Selector: selector, Type: cmp.Or(p.Type, "String"), DataType: "text",
		Value: p.Value, Version: number, LastModifiedDate: p.modified,
	}
	if p.OwnerID != "" && p.OwnerID != AccountID {
		found.Name = found.ARN
	}
	if p.Type == "SecureString" && !decrypt {
		found.Value = base64.StdEncoding.EncodeToString([]byte(digest(p.Value)))
	}
	return found, nil
}

// selectVersion returns the version number that a selector means, or 0 for an unknown label.
func selectVersion(versions []parameterVersion, selector string) int {
	if selector == "" {
		return len(versions)
	}
	if number, err := strconv.Atoi(selector); err == nil {
		return number
	}
	for i, version := range slices.Backward(versions) {
		if slices.Contains(version.Labels, selector) {
			return i + 1
		}
	}
	return 0
}

func (s *Server) getParameter(r Request) (any, *apiError) {
	found, err := s.findParameter(r.Params.Get("Name"), r.flag("WithDecryption"))
	return struct{ Parameter parameterJSON }{found}, err
}

func (s *Server) getParameters(r Request) (any, *apiError) {
	names := r.List("Names")
	if len(names) == 0 || len(names) > maxParameterNames {
		return nil, badRequest(validationException, "Value at 'names' must have from 1 to %d members, not %d", maxParameterNames, len(names))
	}
	// SSM answers in alphabetical order, not the request's.
	slices.Sort(names)
	result := struct {
		Parameters        []parameterJSON
		InvalidParameters []string
	}{[]parameterJSON{}, []string{}}
	for _, name := range slices.Compact(names) {
		switch found, err := s.findParameter(name, r.flag("WithDecryption")); {
		case err == nil:
			result.Parameters = append(result.Parameters, found)
		case err.code == validationException:
			return nil, err
		default:
			result.InvalidParameters = append(result.InvalidParameters, name)
		}
	}
	return result, nil
}
