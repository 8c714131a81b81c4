package cloud

import (
	"context"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// Role is an IAM role.
type Role struct{ Name, ARN string }

// Role finds a role by its name. A path before the name is ignored, as names are unique without it.
func (c *Client) Role(ctx context.Context, after time.Time, role string) Answer[*Role] {
	return c.roles.get(ctx, after, name(role[strings.LastIndex(role, "/")+1:]))[0]
}

func roleGetter(api *iam.Client) func(context.Context, string) (*Role, error) {
	return func(ctx context.Context, role string) (*Role, error) {
		out, err := api.GetRole(ctx, &iam.GetRoleInput{RoleName: &role})
		if err != nil {
			return nil, err
		}
		if out.Role == nil {
			return nil, errEmptyAnswer
		}
		return &Role{Name: aws.ToString(out.Role.RoleName), ARN: aws.ToString(out.Role.Arn)}, nil
	}
}

// InstanceProfile is an IAM instance profile.
type InstanceProfile struct {
	Name, ARN string
	// Roles holds the name of the profile's role, if it has one.
	Roles []string
}

// InstanceProfile finds an instance profile by its name.
func (c *Client) InstanceProfile(ctx context.Context, after time.Time, profile string) Answer[*InstanceProfile] {
	return c.profiles.get(ctx, after, name(profile))[0]
}

func instanceProfileGetter(api *iam.Client) func(context.Context, string) (*InstanceProfile, error) {
	return func(ctx context.Context, profile string) (*InstanceProfile, error) {
		out, err := api.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &profile})
		if err != nil {
			return nil, err
		}
		if out.InstanceProfile == nil {
			return nil, errEmptyAnswer
		}
		found := &InstanceProfile{Name: aws.ToString(out.InstanceProfile.InstanceProfileName), ARN: aws.ToString(out.InstanceProfile.Arn)}
		for _, role := range out.InstanceProfile.Roles {
			found.Roles = append(found.Roles, aws.ToString(role.RoleName))
		}
		return found, nil
	}
}
