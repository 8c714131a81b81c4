package awssim

import (
	"net/http"
	"time"
)

// AccessKeyID signs the requests of whoever has assumed the role.
func (r Role) AccessKeyID() string { return iamID("ASIA", r.Name) }

type credentialsXML struct {
	AccessKeyID                               string `xml:"AccessKeyId"`
	SecretAccessKey, SessionToken, Expiration string
}

// assumeRole lets anyone assume any role that exists. STS does not tell a missing role from a forbidden one.
func (s *Server) assumeRole(r Request) (any, *apiError) {
	for _, role := range s.roles {
		if role.ARN() == r.Params.Get("RoleArn") {
			// The SDK holds the expiry against the real clock.
			expires := ec2Time(time.Now().Add(time.Hour))
			return struct{ Credentials credentialsXML }{credentialsXML{role.AccessKeyID(), "dummy", "dummy", expires}}, nil
		}
	}
	return nil, refusal(http.StatusForbidden, "AccessDenied", "%s", faultMessage(Denied, r))
}
