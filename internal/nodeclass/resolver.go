package nodeclass

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/karpenter"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

// Resolver finds what a spec selects in AWS. The spec need not pass the rules.
type Resolver struct {
	Cloud *cloud.Client
	// ClusterName is the EKS cluster's name. Without it, what needs the cluster is not checked.
	ClusterName string

	cluster atomic.Pointer[cloud.Cluster]
}

// Request is one node class to resolve.
type Request struct {
	classrules.Input

	// Karpenter is an EC2NodeClass's own status, if any. It stands in for selectors that nodegate cannot follow.
	Karpenter karpenter.EC2NodeClassStatus
	// Now decides which images are deprecated.
	Now time.Time
	// FreshAfter, if set, refuses answers that were cached before then.
	FreshAfter time.Time

	hold hold
}

// Outcome is how one lookup ended.
type Outcome struct {
	// Question is a digest of the lookup's inputs. An answer is good only for the same question.
	Question string
	// Err says that AWS gave no full answer. Ready, Reason, Message and the results are then empty.
	Err error
	// Ready is false when the answer leaves nodes unable to launch.
	Ready bool
	// Reason and Message are those of a condition. Both are empty when there is nothing to say.
	Reason, Message string
	// Expires is when asking again would reach AWS. It is zero if AWS was not asked.
	Expires time.Time
}

// Resolution is all that a spec selects. Each part fails on its own.
type Resolution struct {
	AMIs           AMIs
	Subnets        Subnets
	SecurityGroups SecurityGroups
	Identity       Identity
}

// AMIs are the selected images, newest first.
type AMIs struct {
	Outcome
	Items []v1alpha1.AMI
	// Choices are the same images in full. They are missing when Items are Karpenter's.
	Choices []ami.Choice
	// Held are the images that are too new to be among them.
	Held []v1alpha1.HeldAMI
}

// Subnets are the selected subnets, by id.
type Subnets struct {
	Outcome
	Items []cloud.Subnet
}

// SecurityGroups are the selected groups, by id.
type SecurityGroups struct {
	Outcome
	Items []cloud.SecurityGroup
}

// Identity is what IAM says of the role or instance profile.
type Identity struct {
	Outcome
	// InstanceProfile is empty for a role until Karpenter has made its profile.
	InstanceProfile string
}

// Resolve runs the lookups side by side.
func (r *Resolver) Resolve(ctx context.Context, request *Request) *Resolution {
	var resolution Resolution
	var lookups sync.WaitGroup
	lookups.Go(func() { resolution.Subnets = r.subnets(ctx, request) })
	lookups.Go(func() { resolution.SecurityGroups = r.securityGroups(ctx, request) })
	lookups.Go(func() { resolution.Identity = r.identity(ctx, request) })
	resolution.AMIs = r.amis(ctx, request)
	lookups.Wait()
	return &resolution
}

// Digest is a short fingerprint of API values, for status to tell whether they have changed.
func Digest(values ...any) string {
	hash := sha256.New()
	// API types always encode, and a hash never fails to write.
	_ = json.NewEncoder(hash).Encode(values)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// earliest is the earlier of two times, where zero stands for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}
