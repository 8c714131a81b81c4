package awssim

import (
	"cmp"
	"regexp"
	"slices"
	"time"
)

// Image is an AMI that the account may launch.
type Image struct {
	// ID may be any text. It defaults to ID("ami", Name).
	ID          string
	Name        string
	Description string
	// Architecture defaults to "x86_64".
	Architecture string
	// State defaults to "available". A "disabled" image is hidden without IncludeDisabled.
	State string
	// OwnerID defaults to AmazonAccountID for the alias "amazon", else to AccountID.
	OwnerID string
	// OwnerAlias is empty, "amazon" or "aws-marketplace".
	OwnerAlias string
	// Platform is empty or "windows".
	Platform string
	// Created defaults to now.
	Created time.Time
	// Deprecates is rounded to the minute, as EC2 does. Zero means never.
	Deprecates time.Time
	// RootDeviceName defaults to "/dev/xvda".
	RootDeviceName string
	// Snapshots defaults to one of 20 GiB on the root device.
	Snapshots []Snapshot
	Tags      map[string]string
}

// Snapshot is one of an image's EBS volumes.
type Snapshot struct {
	DeviceName string
	SizeGiB    int
}

const amazonAlias = "amazon"

// PutImage adds images, or replaces those of the same id.
func (s *Server) PutImage(images ...Image) {
	now := s.now()
	s.update(func() {
		for _, image := range images {
			image = image.withDefaults(now)
			s.images.put(image.ID, image, image.Tags, image.xml())
		}
	})
}

// RemoveImage deregisters images.
func (s *Server) RemoveImage(ids ...string) {
	s.update(func() { s.images.remove(ids) })
}

func (i Image) withDefaults(now time.Time) Image {
	i.ID = cmp.Or(i.ID, ID("ami", i.Name))
	i.Architecture = cmp.Or(i.Architecture, "x86_64")
	i.State = cmp.Or(i.State, "available")
	if i.OwnerAlias == amazonAlias {
		i.OwnerID = cmp.Or(i.OwnerID, AmazonAccountID)
	}
	i.OwnerID = cmp.Or(i.OwnerID, AccountID)
	if i.Created.IsZero() {
		i.Created = now
	}
	i.Deprecates = i.Deprecates.Round(time.Minute)
	i.RootDeviceName = cmp.Or(i.RootDeviceName, "/dev/xvda")
	if i.Snapshots == nil {
		i.Snapshots = []Snapshot{{i.RootDeviceName, 20}}
	}
	i.Snapshots = slices.Clone(i.Snapshots)
	return i
}

var imageDescriber = describer[Image]{
	set: "imagesSet", pageSizes: pageSizes{5, 1000},
	idList: "ImageId", idPrefix: "ami", notFound: "InvalidAMIID.NotFound", malformed: "InvalidAMIID.Malformed",
	attributes: attributes[Image]{
		"architecture":     func(i *Image) string { return i.Architecture },
		"creation-date":    func(i *Image) string { return ec2Time(i.Created) },
		"description":      func(i *Image) string { return i.Description },
		"image-id":         func(i *Image) string { return i.ID },
		"name":             func(i *Image) string { return i.Name },
		"owner-alias":      func(i *Image) string { return i.OwnerAlias },
		"owner-id":         func(i *Image) string { return i.OwnerID },
		"platform":         func(i *Image) string { return i.Platform },
		"root-device-name": func(i *Image) string { return i.RootDeviceName },
		"state":            func(i *Image) string { return i.State },
	},
}

var validOwner = regexp.MustCompile(`^(self|amazon|aws-marketplace|aws-backup-vault|\d{12})$`)

func (s *Server) describeImages(r Request) (any, *apiError) {
	owners := r.List("Owner")
	for i, owner := range owners {
		if !validOwner.MatchString(owner) {
			return nil, badRequest("InvalidUserID.Malformed", "Invalid user id: %q", owner)
		}
		if owner == "self" {
			owners[i] = AccountID
		}
	}
	now := s.now()
	// An id list shows a deprecated image; the image-id filter does not.
	showDeprecated := r.flag("IncludeDeprecated") || r.Params.Has("ImageId.1")
	showDisabled := r.flag("IncludeDisabled")
	return imageDescriber.describe(&s.images, r, s.paging, func(row *row[Image]) bool {
		image := &row.resource
		deprecated := !image.Deprecates.IsZero() && !image.Deprecates.After(now)
		return (len(owners) == 0 || slices.Contains(owners, image.OwnerID) || slices.Contains(owners, image.OwnerAlias)) &&
			(showDeprecated || !deprecated || image.OwnerID == AccountID) &&
			(showDisabled || image.State != "disabled")
	})
}

type imageXML struct {
	ID             string       `xml:"imageId"`
	Name           string       `xml:"name,omitempty"`
	Description    string       `xml:"description,omitempty"`
	Architecture   string       `xml:"architecture"`
	State          string       `xml:"imageState"`
	OwnerID        string       `xml:"imageOwnerId"`
	OwnerAlias     string       `xml:"imageOwnerAlias,omitempty"`
	Public         bool         `xml:"isPublic"`
	Platform       string       `xml:"platform,omitempty"`
	Created        string       `xml:"creationDate"`
	Deprecates     string       `xml:"deprecationTime,omitempty"`
	RootDeviceType string       `xml:"rootDeviceType"`
	RootDeviceName string       `xml:"rootDeviceName"`
	Mappings       []mappingXML `xml:"blockDeviceMapping>item"`
	Tags           []tagXML     `xml:"tagSet>item"`
}

type mappingXML struct {
	DeviceName string `xml:"deviceName"`
	SnapshotID string `xml:"ebs>snapshotId"`
	SizeGiB    int    `xml:"ebs>volumeSize"`
}

func (i Image) xml() imageXML {
	item := imageXML{
		ID: i.ID, Name: i.Name, Description: i.Description, Architecture: i.Architecture, State: i.State,
		OwnerID: i.OwnerID, OwnerAlias: i.OwnerAlias, Public: i.OwnerAlias != "", Platform: i.Platform,
		Created: ec2Time(i.Created), Deprecates: ec2Time(i.Deprecates),
		RootDeviceType: "ebs", RootDeviceName: i.RootDeviceName, Tags: tagsXML(i.Tags),
	}
	for _, snapshot := range i.Snapshots {
		item.Mappings = append(item.Mappings, mappingXML{snapshot.DeviceName, ID("snap", i.ID+snapshot.DeviceName), snapshot.SizeGiB})
	}
	return item
}

// ec2Time is empty for the zero time.
func ec2Time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}
