package cloud

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

const maxParametersPerCall = 10

// Parameter is an SSM parameter. A SecureString is never decrypted.
type Parameter struct {
	// Value may be a secret: a user can name any parameter that nodegate may read.
	Value string
}

// Parameters answers each name or ARN, which may end in :version or :label.
func (c *Client) Parameters(ctx context.Context, after time.Time, parameters ...string) []Answer[*Parameter] {
	return c.params.get(ctx, after, namesOf(parameters)...)
}

func parameterCache(rounds schedule, calls *gate, api *ssm.Client) *cache[name, *Parameter] {
	batches := newBatcher(calls, batchAPI[name, *Parameter]{
		action: getParameters,
		plan:   planParameters,
		fetch:  func(ctx context.Context, batch []name) ([]*Parameter, error) { return fetchParameters(ctx, api, batch) },
		blames: func(failure *Error) bool { return failure.Kind.lasting() },
	})
	return newCache(getParameters, rounds, oneOrNone, batches.submit)
}

// planParameters keeps AWS's public names from the rest, which a policy is likelier to forbid.
func planParameters(names []name) [][]name {
	var batches [][]name
	isPublic := func(n name) string { return strconv.FormatBool(strings.HasPrefix(string(n), "/aws/service/")) }
	for _, group := range groupBy(names, isPublic) {
		batches = slices.AppendSeq(batches, slices.Chunk(group, maxParametersPerCall))
	}
	return batches
}

func fetchParameters(ctx context.Context, api *ssm.Client, batch []name) ([]*Parameter, error) {
	in := &ssm.GetParametersInput{}
	for _, n := range batch {
		in.Names = append(in.Names, string(n))
	}
	out, err := api.GetParameters(ctx, in)
	if err != nil {
		return nil, err
	}

	answered := map[string]*Parameter{}
	for _, absent := range out.InvalidParameters {
		answered[absent] = nil
	}
	for _, p := range out.Parameters {
		found, selector := &Parameter{Value: aws.ToString(p.Value)}, aws.ToString(p.Selector)
		answered[aws.ToString(p.Name)+selector], answered[aws.ToString(p.ARN)+selector] = found, found
	}
	results := make([]*Parameter, len(batch))
	var unplaced []int
	for i, n := range in.Names {
		var ok bool
		if results[i], ok = answered[n]; !ok {
			unplaced = append(unplaced, i)
		}
	}

	// SSM may answer under another spelling of a name. Asked alone, the answer cannot be another's.
	switch {
	case len(unplaced) == 0:
		return results, nil
	case len(batch) > 1:
		return nil, &splitBatch{alone: unplaced}
	case len(out.Parameters) == 1:
		return []*Parameter{{Value: aws.ToString(out.Parameters[0].Value)}}, nil
	case len(out.InvalidParameters) == 1:
		return results, nil
	default:
		return nil, errEmptyAnswer
	}
}
