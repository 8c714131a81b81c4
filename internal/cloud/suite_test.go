package cloud_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

func TestCloud(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "cloud")
}

var (
	sim      *awssim.Server
	clock    *clocktesting.FakeClock
	registry *prometheus.Registry
	client   *cloud.Client

	start = time.Date(2026, time.May, 1, 12, 0, 0, 0, time.UTC)
	// anyAge accepts a cached answer.
	anyAge time.Time
)

var _ = BeforeEach(func() {
	clock, registry = clocktesting.NewFakeClock(start), prometheus.NewRegistry()
	var err error
	sim, err = awssim.Start(awssim.Options{Now: clock.Now})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(sim.Close)
	sim.Setenv(GinkgoT().Setenv)
	client = cloud.New(cloud.Options{Clock: clock, Registerer: registry})
})

// putImages makes the images ami-0 and so on, each with a name and a tag of its own.
func putImages(count int) (byID []cloud.ImageSelector) {
	for i := range count {
		image := awssim.Image{
			ID: fmt.Sprint("ami-", i), Name: fmt.Sprint("image-", i),
			Tags: map[string]string{"n": fmt.Sprint(i), fmt.Sprint("key-", i): "yes"},
		}
		sim.PutImage(image)
		byID = append(byID, cloud.ImageSelector{ID: image.ID})
	}
	return byID
}

func valueOf[T any](answer cloud.Answer[T]) T {
	GinkgoHelper()
	Expect(answer.Err).NotTo(HaveOccurred())
	return answer.Value
}

func idsOf(answer cloud.Answer[[]ami.Image]) []string {
	GinkgoHelper()
	ids := []string{}
	for _, image := range valueOf(answer) {
		ids = append(ids, image.ID)
	}
	return ids
}

// expectOwnImages checks that each answer holds the one image of putImages with its index.
func expectOwnImages(answers []cloud.Answer[[]ami.Image]) {
	GinkgoHelper()
	for i, answer := range answers {
		Expect(idsOf(answer)).To(Equal([]string{fmt.Sprint("ami-", i)}))
	}
}
