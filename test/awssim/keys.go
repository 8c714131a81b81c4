package awssim

import (
	"cmp"
	"slices"
	"strings"
)

const kmsARNPrefix = "arn:aws:kms:" + Region + ":" + AccountID + ":"

// Key is a KMS key.
type Key struct {
	ID string
	// Aliases each begin with "alias/".
	Aliases []string
	// State defaults to "Enabled".
	State string
	// Spec defaults to "SYMMETRIC_DEFAULT".
	Spec string
}

// ARN names the key.
func (k Key) ARN() string { return kmsARNPrefix + "key/" + k.ID }

// PutKey adds keys, or replaces those of the same id.
func (s *Server) PutKey(keys ...Key) {
	s.update(func() {
		for _, key := range keys {
			key.Aliases = slices.Clone(key.Aliases)
			s.keys[key.ID] = key
		}
	})
}

type keyJSON struct {
	ID       string `json:"KeyId"`
	ARN      string `json:"Arn"`
	KeyState string
	KeySpec  string
	Enabled  bool
}

func (s *Server) describeKey(r Request) (any, *apiError) {
	asked := r.Params.Get("KeyId")
	for _, key := range s.keys {
		if asked == key.ID || asked == key.ARN() || slices.Contains(key.Aliases, strings.TrimPrefix(asked, kmsARNPrefix)) {
			state := cmp.Or(key.State, "Enabled")
			return struct{ KeyMetadata keyJSON }{keyJSON{key.ID, key.ARN(), state, cmp.Or(key.Spec, "SYMMETRIC_DEFAULT"), state == "Enabled"}}, nil
		}
	}
	return nil, badRequest("NotFoundException", "Key '%s' does not exist", asked)
}
