package nodeclass

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/rules"
)

const maxHeldAMIs = 100

// hold keeps an image out of status until it has the age that a policy asks for. The zero value holds nothing.
type hold struct {
	age  time.Duration
	last *v1alpha1.NodeClassStatus
}

func (h hold) until(image ami.Image) time.Time {
	return image.CreatedAt.Truncate(time.Second).Add(h.age)
}

// tooNew spares an image that status has already, so that a new policy rolls nothing back.
func (r *Request) tooNew(image ami.Image) bool {
	return r.Now.Before(r.hold.until(image)) &&
		!slices.ContainsFunc(r.hold.last.AMIs, func(selected v1alpha1.AMI) bool { return selected.ID == image.ID })
}

// holdBack finds a stand-in for each of the best images that is too new. A parameter names only its
// latest image, so those that status remembers are offered too: without the ones that were held,
// releases that come faster than the minimum age would never get through.
func (r *Resolver) holdBack(ctx context.Context, request *Request, s *search, best []ami.Choice, aged *ami.Selection) ([]ami.Choice, []v1alpha1.HeldAMI) {
	waiting := slices.DeleteFunc(best, func(choice ami.Choice) bool { return !request.tooNew(choice.Image) })
	var selectors []cloud.ImageSelector
	var replaces []ami.Choice
	for _, remembered := range request.hold.remembered(s.question) {
		for _, choice := range waiting {
			if choice.ID != remembered.ID && reflect.DeepEqual(choice.API(request.Now).Requirements, remembered.Requirements) {
				selectors, replaces = append(selectors, cloud.ImageSelector{ID: remembered.ID}), append(replaces, choice)
			}
		}
	}
	for i, answer := range r.Cloud.Images(ctx, request.FreshAfter, selectors...) {
		if !answered(s, term{0, "id " + rules.Quote(selectors[i].ID)}, answer) {
			continue
		}
		for _, image := range answer.Value {
			switch {
			case image.CreatedAt.After(replaces[i].CreatedAt):
				// The selector has gone back, so this release was withdrawn.
			case request.tooNew(image):
				waiting = append(waiting, ami.Choice{Image: image, Variant: replaces[i].Variant})
			default:
				aged.Offer([]ami.Image{image}, replaces[i].Variant)
			}
		}
	}

	slices.SortFunc(waiting, func(a, b ami.Choice) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Variant, b.Variant))
	})
	var held []v1alpha1.HeldAMI
	// The oldest are kept, as they are the next to be needed.
	for _, choice := range waiting[max(0, len(waiting)-maxHeldAMIs):] {
		held = append(held, v1alpha1.HeldAMI{AMI: choice.API(request.Now), Until: metav1.NewTime(request.hold.until(choice.Image))})
	}
	return aged.Choices(), held
}

// remembered lists the images that the same selector has given before.
func (h hold) remembered(question string) []v1alpha1.AMI {
	if h.last.Lookup(v1alpha1.ConditionAMIsReady).Answered != question {
		return nil
	}
	images := slices.Clone(h.last.AMIs)
	for _, held := range h.last.HeldAMIs {
		images = append(images, held.AMI)
	}
	return images
}

func describeHold(held []v1alpha1.HeldAMI) string {
	first := held[len(held)-1]
	return fmt.Sprintf("Every selected AMI is below a NodePolicy's minimum age. %s (%s) is held until %s. Pin an older release, or add an exception for policy.ami-min-age",
		first.ID, rules.Quote(first.Name), first.Until.UTC().Format(time.RFC3339))
}
