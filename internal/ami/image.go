package ami

import "time"

// Image is what EC2 says of one available AMI.
type Image struct {
	ID, Name string
	// OwnerAlias is "amazon" or "aws-marketplace" where AWS vouches for the owner, else empty.
	OwnerID, OwnerAlias string
	// Architecture is EC2's word: x86_64, arm64, i386, x86_64_mac ...
	Architecture string
	CreatedAt    time.Time
	// DeprecatesAt is zero if no deprecation is planned.
	DeprecatesAt time.Time
	Snapshots    []Snapshot
}

// Snapshot is one EBS volume that an image brings. A volume made from it cannot be smaller.
type Snapshot struct {
	Device  string
	SizeGiB int32
}
