package cloud

import (
	"context"
	"iter"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/nodegate/nodegate/internal/ami"
)

// ImageSelector finds the images that fit all of its fields. As in EC2's
// filters, * and ? are wildcards. The tag value * asks only for the key.
type ImageSelector struct {
	ID, Name string
	// Owners holds account ids, self, amazon or aws-marketplace. If it is empty, any owner will do.
	Owners []string
	Tags   map[string]string
}

func (s ImageSelector) search() search { return newSearch(s.ID, s.Name, s.Owners, s.Tags) }

// Images answers each selector with its available images, deprecated ones included, sorted by id.
func (c *Client) Images(ctx context.Context, after time.Time, selectors ...ImageSelector) []Answer[[]ami.Image] {
	return c.images.get(ctx, after, searchesOf(selectors)...)
}

func imageCatalog(api *ec2.Client) catalog[ami.Image] {
	return catalog[ami.Image]{
		action: describeImages, idFilter: "image-id", nameFilter: "name",
		list: func(ctx context.Context, owners []string, filters []types.Filter) iter.Seq2[listed[ami.Image], error] {
			pages := ec2.NewDescribeImagesPaginator(paged(api.DescribeImages), &ec2.DescribeImagesInput{
				Owners:            owners,
				Filters:           append(filters, types.Filter{Name: new("state"), Values: []string{"available"}}),
				IncludeDeprecated: new(true),
				MaxResults:        aws.Int32(pageSize),
			})
			return eachListed(ctx, pages, func(page *ec2.DescribeImagesOutput) []types.Image { return page.Images }, listedImage)
		},
	}
}

func listedImage(in types.Image) listed[ami.Image] {
	image := ami.Image{
		ID:           aws.ToString(in.ImageId),
		Name:         aws.ToString(in.Name),
		OwnerID:      aws.ToString(in.OwnerId),
		OwnerAlias:   aws.ToString(in.ImageOwnerAlias),
		Architecture: string(in.Architecture),
		CreatedAt:    timeOrZero(in.CreationDate),
		DeprecatesAt: timeOrZero(in.DeprecationTime),
	}
	for _, device := range in.BlockDeviceMappings {
		if device.Ebs != nil && aws.ToString(device.Ebs.SnapshotId) != "" {
			image.Snapshots = append(image.Snapshots, ami.Snapshot{
				Device: aws.ToString(device.DeviceName), SizeGiB: aws.ToInt32(device.Ebs.VolumeSize),
			})
		}
	}
	return listed[ami.Image]{labelsOf(in.ImageId, in.Name, in.Tags), image}
}

// timeOrZero reads an image's date, which EC2 sends as text and may leave empty.
func timeOrZero(text *string) time.Time {
	parsed, err := time.Parse(time.RFC3339, aws.ToString(text))
	if err != nil {
		return time.Time{}
	}
	return parsed.UTC()
}
