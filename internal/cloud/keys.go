package cloud

import (
	"context"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"
)

// Key is a KMS key.
type Key struct {
	// ARN is empty for EBS's own key, alias/aws/ebs.
	ARN string
	// State is KMS's word, such as Enabled, Disabled or PendingDeletion.
	State string
	// EBS can use only a key that is both.
	Enabled, Symmetric bool
}

// Key finds a key by its id, its alias or the ARN of either.
func (c *Client) Key(ctx context.Context, after time.Time, key string) Answer[*Key] {
	return c.keys.get(ctx, after, name(key))[0]
}

func keyGetter(api *kms.Client) func(context.Context, string) (*Key, error) {
	return func(ctx context.Context, key string) (*Key, error) {
		// DescribeKey creates the key behind an alias of AWS's if there is none yet. Such keys cannot be disabled.
		switch _, service, managed := strings.Cut(key, "alias/aws/"); {
		case service == "ebs":
			return &Key{State: string(types.KeyStateEnabled), Enabled: true, Symmetric: true}, nil
		case managed:
			return nil, &Error{Kind: InvalidRequest, Detail: "of the keys that AWS manages, only alias/aws/ebs serves EBS"}
		}
		out, err := api.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &key})
		if err != nil {
			return nil, err
		}
		found := out.KeyMetadata
		if found == nil {
			return nil, errEmptyAnswer
		}
		return &Key{
			ARN: aws.ToString(found.Arn), State: string(found.KeyState),
			// A multi-Region key stays usable while its primary Region changes.
			Enabled:   found.KeyState == types.KeyStateEnabled || found.KeyState == types.KeyStateUpdating,
			Symmetric: found.KeySpec == "" || found.KeySpec == types.KeySpecSymmetricDefault,
		}, nil
	}
}
