package ami

import (
	"cmp"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Choice is an image, and the instances that it is used for.
type Choice struct {
	Image
	Variant Variant
}

// Selection keeps the best image offered for each variant and architecture, as Karpenter does.
type Selection struct {
	now  time.Time
	best map[slot]Choice
}

type slot struct {
	variant      Variant
	architecture string
}

// NewSelection judges deprecation as of now.
func NewSelection(now time.Time) *Selection {
	return &Selection{now: now, best: map[slot]Choice{}}
}

// Offer enters images for some variants, and reports whether a node could run any of them.
func (s *Selection) Offer(images []Image, variants ...Variant) (usable bool) {
	for _, image := range images {
		architecture := Architecture(image.Architecture)
		if architecture == "" {
			continue
		}
		usable = true
		for _, variant := range variants {
			at := slot{variant, architecture}
			if holder, taken := s.best[at]; !taken || s.beats(image, holder.Image) {
				s.best[at] = Choice{image, variant}
			}
		}
	}
	return usable
}

// beats settles a full tie by id, where Karpenter leaves it to the order of EC2's answer.
func (s *Selection) beats(challenger, holder Image) bool {
	if holder.Deprecated(s.now) != challenger.Deprecated(s.now) {
		return holder.Deprecated(s.now)
	}
	return cmp.Or(
		cmp.Compare(challenger.CreatedAt.Unix(), holder.CreatedAt.Unix()),
		cmp.Compare(challenger.Name, holder.Name),
		cmp.Compare(holder.ID, challenger.ID),
	) > 0
}

// Choices lists the winners: newest first, then by id, then by variant.
func (s *Selection) Choices() []Choice {
	return slices.SortedFunc(maps.Values(s.best), func(a, b Choice) int {
		return cmp.Or(
			cmp.Compare(b.CreatedAt.Unix(), a.CreatedAt.Unix()),
			cmp.Compare(a.ID, b.ID),
			cmp.Compare(a.Variant, b.Variant),
		)
	})
}

// Deprecated reports whether the image's deprecation time has come.
func (i Image) Deprecated(now time.Time) bool {
	return !i.DeprecatesAt.IsZero() && i.DeprecatesAt.Unix() <= now.Unix()
}

// API is the choice as status shows it.
func (c Choice) API(now time.Time) v1alpha1.AMI {
	return v1alpha1.AMI{
		ID:              c.ID,
		Name:            c.Name,
		OwnerID:         c.OwnerID,
		OwnerAlias:      c.OwnerAlias,
		Deprecated:      c.Deprecated(now),
		CreationTime:    apiTime(c.CreatedAt),
		DeprecationTime: apiTime(c.DeprecatesAt),
		Requirements:    c.Variant.Requirements(Architecture(c.Architecture)),
	}
}

// apiTime drops what the API server would, so that a stored time equals a fresh one.
func apiTime(t time.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return &metav1.Time{Time: t.Truncate(time.Second)}
}
