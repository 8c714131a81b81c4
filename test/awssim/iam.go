package awssim

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
)

const (
	maxRoleName    = 64
	maxProfileName = 128
	iamCreateDate  = "2024-01-01T00:00:00Z"
)

// Role is an IAM role.
type Role struct {
	Name string
	// Path defaults to "/".
	Path string
}

// ARN names the role.
func (r Role) ARN() string { return iamARN("role", r.Path, r.Name) }

// InstanceProfile is an IAM instance profile.
type InstanceProfile struct {
	Name string
	// Path defaults to "/".
	Path string
	// Role is the name of the role that it holds, if any.
	Role string
}

// ARN names the profile.
func (p InstanceProfile) ARN() string { return iamARN("instance-profile", p.Path, p.Name) }

// PutRole adds roles, or replaces those of the same name.
func (s *Server) PutRole(roles ...Role) {
	s.update(func() {
		for _, role := range roles {
			s.roles[iamKey(role.Name)] = role
		}
	})
}

// RemoveRole deletes roles.
func (s *Server) RemoveRole(names ...string) {
	s.update(func() { deleteIAM(s.roles, names) })
}

// PutInstanceProfile adds profiles, or replaces those of the same name.
func (s *Server) PutInstanceProfile(profiles ...InstanceProfile) {
	s.update(func() {
		for _, profile := range profiles {
			s.profiles[iamKey(profile.Name)] = profile
		}
	})
}

// RemoveInstanceProfile deletes profiles.
func (s *Server) RemoveInstanceProfile(names ...string) {
	s.update(func() { deleteIAM(s.profiles, names) })
}

// iamKey folds case, as IAM does with names.
func iamKey(name string) string { return strings.ToLower(name) }

func iamARN(kind, path, name string) string {
	return "arn:aws:iam::" + AccountID + ":" + kind + cmp.Or(path, "/") + name
}

func deleteIAM[T any](entities map[string]T, names []string) {
	for _, name := range names {
		delete(entities, iamKey(name))
	}
}

var iamName = regexp.MustCompile(`^[\w+=,.@-]+$`)

func findIAM[T any](entities map[string]T, kind, name string, maxLength int) (T, *apiError) {
	entity, ok := entities[iamKey(name)]
	if !iamName.MatchString(name) || len(name) > maxLength {
		return entity, badRequest("ValidationError",
			"The %s name is invalid. It must have at most %d characters, alphanumeric or among +=,.@_-", kind, maxLength)
	}
	if !ok {
		return entity, refusal(http.StatusNotFound, "NoSuchEntity", "The %s with name %s cannot be found.", kind, name)
	}
	return entity, nil
}

type roleXML struct {
	Path       string
	Name       string `xml:"RoleName"`
	ID         string `xml:"RoleId"`
	ARN        string `xml:"Arn"`
	CreateDate string
}

func (r Role) xml() roleXML {
	return roleXML{cmp.Or(r.Path, "/"), r.Name, iamID("AROA", r.Name), r.ARN(), iamCreateDate}
}

type instanceProfileXML struct {
	Path       string
	Name       string `xml:"InstanceProfileName"`
	ID         string `xml:"InstanceProfileId"`
	ARN        string `xml:"Arn"`
	CreateDate string
	Roles      []roleXML `xml:"Roles>member"`
}

func iamID(prefix, name string) string { return prefix + strings.ToUpper(digest(name)[:17]) }

func (s *Server) getRole(r Request) (any, *apiError) {
	role, err := findIAM(s.roles, "role", r.Params.Get("RoleName"), maxRoleName)
	return struct{ Role roleXML }{role.xml()}, err
}

func (s *Server) getInstanceProfile(r Request) (any, *apiError) {
	p, err := findIAM(s.profiles, "instance profile", r.Params.Get("InstanceProfileName"), maxProfileName)
	if err != nil {
		return nil, err
	}
	found := instanceProfileXML{Path: cmp.Or(p.Path, "/"), Name: p.Name, ID: iamID("AIPA", p.Name), ARN: p.ARN(), CreateDate: iamCreateDate}
	if p.Role != "" {
		found.Roles = []roleXML{cmp.Or(s.roles[iamKey(p.Role)], Role{Name: p.Role}).xml()}
	}
	return struct{ InstanceProfile instanceProfileXML }{found}, nil
}
